#include "aq/rules/matcher.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "aq/core/dispatch.hpp"
#include "aq/core/error.hpp"
#include "aq/core/format.hpp"
#include "aq/rules/binding.hpp"

namespace aq {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr std::size_t many_values = 4 * RowBits::capacity;

/// An interval as `above < x <= up_to`, the only form that buckets know.
struct Range {
  double above;
  double up_to;

  explicit Range(const Interval& interval)
      : above(interval.low_closed ? std::nextafter(interval.low, -infinity) : interval.low),
        up_to(interval.high_closed ? interval.high : std::nextafter(interval.high, -infinity)) {}
};

using Places = std::array<std::uint32_t, RowBits::capacity>;

/// How many thresholds are below each number. The binary searches advance together and without
/// branches, so that none waits for its own loads.
Places places_among(const std::vector<double>& thresholds, std::span<const Cell> cells) {
  Places places{};
  for (std::size_t length = thresholds.size() + 1; length > 1; length -= length / 2) {
    const auto half = static_cast<std::uint32_t>(length / 2);
    for (std::size_t row = 0; row < cells.size(); ++row) {
      places[row] += half * static_cast<std::uint32_t>(thresholds[places[row] + half - 1] <
                                                       cells[row].number());
    }
  }
  return places;
}

/// 64 sets of rows, one for each of 64 rules.
using Tile = std::array<RowBits, 64>;

/// The rows that match each of `count` rules from `first` on; the rest of the tile gets none.
AQ_DISPATCHED void match_tile(const Matcher::Block& block, std::size_t first, std::size_t count,
                              Tile& tile) {
  for (std::size_t i = 0; i < count; ++i) tile[i] = block.matching(first + i);
  std::fill(tile.begin() + count, tile.end(), RowBits{});
}

/// Transposes each word's square of 64 x 64 bits, by swapping ever smaller off-diagonal blocks.
AQ_DISPATCHED void transpose(Tile& tile) {
  using Words [[gnu::vector_size(sizeof(RowBits))]] = std::uint64_t;
  std::uint64_t mask = 0xffff'ffffU;
  for (std::size_t side = 32; side > 0; side /= 2, mask ^= mask << side) {
    for (std::size_t pair = 0; pair < tile.size() / 2; ++pair) {
      const std::size_t i = pair + (pair & ~(side - 1));
      Words upper;
      Words lower;
      std::memcpy(&upper, tile[i].words.data(), sizeof upper);
      std::memcpy(&lower, tile[i + side].words.data(), sizeof lower);
      const Words swapped = ((upper >> side) ^ lower) & mask;
      upper ^= swapped << side;
      lower ^= swapped;
      std::memcpy(tile[i].words.data(), &upper, sizeof upper);
      std::memcpy(tile[i + side].words.data(), &lower, sizeof lower);
    }
  }
}

}  // namespace

class Matcher::Builder {
  /// An attribute of the rules, and the column that holds it.
  struct BoundAttribute {
    const Attribute* own = nullptr;
    const Attribute* column = nullptr;
    std::size_t sorter = 0;
    std::vector<Code> codes;
    /// The column's values that the rules do not list, if they have a value for all such.
    std::vector<Code> rare;
    /// For a numeric attribute, what each of the column's symbols spells.
    std::vector<std::optional<Interval>> spelt;

    template <class Visit>
    void for_each_range(const Condition& condition, Visit&& visit) const {
      if (!column->is_numeric()) return;
      if (condition.test == Test::interval) visit(Range(condition.interval));
      for (const Code value : condition.values) {
        if (const auto interval = spelt_interval(own->values[value])) visit(Range(*interval));
      }
    }

    template <class Visit>
    void for_each_code(const Condition& condition, Visit&& visit) const {
      const auto visit_spelling = [&](const Interval& interval) {
        for (Code code = 0; code < spelt.size(); ++code) {
          const std::optional<Interval>& symbol = spelt[code];
          if (!symbol) continue;
          // `1..1` is a symbol like any other, though it spans one number.
          const bool is_number = !column->values[code].contains("..");
          if (is_number ? interval.contains(symbol->low) : *symbol == interval) visit(code);
        }
      };
      if (condition.test == Test::interval) visit_spelling(condition.interval);
      for (const Code value : condition.values) {
        if (codes[value] != Cell::unseen) visit(codes[value]);
        if (!rare.empty() && own->values[value] == rare_value) std::ranges::for_each(rare, visit);
        if (spelt.empty()) continue;
        if (const auto interval = spelt_interval(own->values[value])) visit_spelling(*interval);
      }
    }
  };

 public:
  Builder(Matcher& matcher, const Schema& own, const Schema& coding)
      : matcher_(matcher),
        own_(own),
        coding_(coding),
        columns_(match_attributes(own, coding)),
        bound_(own.attributes.size()) {}

  void note_thresholds(const Condition& condition) {
    const BoundAttribute& attribute = bind(condition.attribute);
    std::vector<double>& thresholds = matcher_.sorters_[attribute.sorter].thresholds;
    attribute.for_each_range(condition, [&](Range range) {
      if (std::isfinite(range.above)) thresholds.push_back(range.above);
      if (std::isfinite(range.up_to)) thresholds.push_back(range.up_to);
    });
  }

  void place_thresholds() {
    for (Sorter& sorter : matcher_.sorters_) {
      std::ranges::sort(sorter.thresholds);
      sorter.thresholds.erase(std::unique(sorter.thresholds.begin(), sorter.thresholds.end()),
                              sorter.thresholds.end());
      sorter.first_place = new_buckets(sorter.thresholds.size() + 1);
    }
  }

  Selector selector(const Condition& condition) {
    const BoundAttribute& attribute = bound_[condition.attribute];
    Sorter& sorter = matcher_.sorters_[attribute.sorter];
    if (condition.test == Test::missing) return {sorter.missing, no_rows, sorter.wild};
    if (condition.test == Test::known) return {sorter.known, no_rows, sorter.wild};

    parts_.clear();
    attribute.for_each_range(condition, [&](Range range) {
      parts_.push_back({numbers_up_to(sorter, range.up_to), numbers_up_to(sorter, range.above)});
    });
    const bool is_set = condition.values.size() > 1 && sorter.values.size() > many_values;
    if (is_set) {
      sorter.sets.resize(sorter.values.size());
      parts_.push_back({new_buckets(1)});
    }
    attribute.for_each_code(condition, [&](Code code) {
      if (is_set) return sorter.sets[code].push_back(parts_.back().within);
      if (sorter.values[code] == sorter.known) sorter.values[code] = new_buckets(1);
      parts_.push_back({sorter.values[code]});
    });
    if (condition.negated) return {sorter.known, united_parts(), sorter.wild};
    if (parts_.size() == 1) return {parts_[0].within, parts_[0].without, sorter.wild};
    return {united_parts(), no_rows, sorter.wild};
  }

 private:
  Bucket new_buckets(std::size_t count) { return (matcher_.bucket_count_ += count) - count; }

  static Bucket numbers_up_to(const Sorter& sorter, double bound) {
    if (bound == -infinity) return no_rows;
    return sorter.first_place +
           (std::ranges::lower_bound(sorter.thresholds, bound) - sorter.thresholds.begin());
  }

  Bucket united_parts() {
    if (parts_.size() == 1 && parts_[0].without == no_rows) return parts_[0].within;
    const Bucket sum = new_buckets(1);
    for (const Selector& part : parts_) matcher_.terms_.push_back({sum, part});
    return sum;
  }

  const BoundAttribute& bind(std::size_t index) {
    BoundAttribute& bound = bound_[index];
    if (bound.own != nullptr) return bound;
    const Attribute& own = own_.attributes[index];
    if (columns_[index] == Cell::unseen) {
      throw DataError(
          aq::format("the rules test {}, but the table has no such column", cited(own.name)));
    }
    const Attribute& column = coding_.attributes[columns_[index]];
    if ((own.type == Type::date) != (column.type == Type::date)) {
      throw DataError(aq::format("column {} holds dates in only one of the rules and the table",
                                 cited(own.name)));
    }
    bound = {&own, &column, matcher_.sorters_.size(), match_values(own, column)};
    if (std::ranges::contains(own.values, rare_value)) {
      const std::vector<Code> listed = match_values(column, own);
      for (Code code = 0; code < listed.size(); ++code) {
        if (listed[code] == Cell::unseen) bound.rare.push_back(code);
      }
    }
    if (own.is_numeric()) {
      for (const std::string& symbol : column.values) bound.spelt.push_back(spelt_interval(symbol));
    }
    Sorter& sorter = matcher_.sorters_.emplace_back();
    sorter.column = columns_[index];
    sorter.wild = new_buckets(1);
    sorter.missing = new_buckets(1);
    sorter.known = new_buckets(1);
    sorter.values.assign(column.values.size(), sorter.known);
    return bound;
  }

  Matcher& matcher_;
  const Schema& own_;
  const Schema& coding_;
  std::vector<Code> columns_;
  std::vector<BoundAttribute> bound_;
  std::vector<Selector> parts_;
};

Matcher::Matcher(const RuleSet& rules, const Schema& coding) {
  Builder builder(*this, rules.schema, coding);
  for (const Rule& rule : rules.rules) {
    for (const Condition& condition : rule.conditions) builder.note_thresholds(condition);
  }
  builder.place_thresholds();
  selectors_.reserve(rules.condition_count());
  rule_starts_.reserve(rules.rules.size() + 1);
  for (const Rule& rule : rules.rules) {
    rule_starts_.push_back(selectors_.size());
    for (const Condition& condition : rule.conditions) {
      selectors_.push_back(builder.selector(condition));
    }
  }
  rule_starts_.push_back(selectors_.size());
}

void Matcher::Sorter::sort(std::span<const Cell> cells, RowBits* buckets) const {
  const Places places = places_among(thresholds, cells);
  for (std::size_t row = 0; row < cells.size(); ++row) {
    const Cell cell = cells[row];
    Bucket bucket = known;
    if (cell.is_number()) {
      bucket = first_place + places[row];
    } else if (cell.is_missing()) {
      bucket = cell.missing() >= Missing::any ? wild : missing;
    } else if (cell.value() < values.size()) {
      bucket = values[cell.value()];
      if (!sets.empty()) {
        for (const Bucket set : sets[cell.value()]) buckets[set].insert(row);
      }
    }
    buckets[bucket].insert(row);
  }
  buckets[known] = buckets[all_rows] - buckets[missing];
  RowBits numbers;
  for (RowBits& place : std::span(buckets + first_place, thresholds.size() + 1)) {
    place = numbers = numbers | place;
  }
}

Matcher::Block::Block(const Matcher& matcher) : matcher_(&matcher) {}

std::size_t Matcher::Block::load(const Cases& cases, std::size_t first) {
  size_ = std::min(RowBits::capacity, cases.size() - first);
  satisfied_word_.reset();
  buckets_.assign(matcher_->bucket_count_, {});
  for (std::size_t row = 0; row < size_; ++row) buckets_[all_rows].insert(row);
  for (const Sorter& sorter : matcher_->sorters_) {
    sorter.sort(cases.column(sorter.column).subspan(first, size_), buckets_.data());
  }
  for (const Term& term : matcher_->terms_) {
    buckets_[term.sum] = buckets_[term.sum] | satisfying(term.selector);
  }
  return size_;
}

std::size_t Matcher::Block::match_all(std::vector<std::uint64_t>& by_row) const {
  const std::size_t rules = matcher_->rule_starts_.size() - 1;
  const std::size_t width = (rules + 63) / 64;
  by_row.resize(size_ * width);
  Tile tile;
  for (std::size_t word = 0; word < width; ++word) {
    match_tile(*this, 64 * word, std::min(tile.size(), rules - 64 * word), tile);
    transpose(tile);
    for (std::size_t row = 0; row < size_; ++row)
      by_row[row * width + word] = tile[row % 64].words[row / 64];
  }
  return width;
}

void Matcher::Block::count_satisfied(std::size_t row, std::vector<std::uint32_t>& counts) {
  const std::vector<Selector>& selectors = matcher_->selectors_;
  if (satisfied_word_ != row / 64) {
    satisfied_word_ = row / 64;
    const auto word = [&](Bucket bucket) { return buckets_[bucket].words[row / 64]; };
    satisfied_.resize(selectors.size());
    std::ranges::transform(selectors, satisfied_.begin(), [&](const Selector& selector) {
      return (word(selector.within) & ~word(selector.without)) | word(selector.wild);
    });
  }
  counts.resize(selectors.size() + 1);
  std::uint32_t count = 0;
  std::uint32_t* next = counts.data();
#pragma GCC unroll 4
  for (const std::uint64_t rows : satisfied_) {
    *next++ = count;
    count += (rows >> (row % 64)) & 1U;
  }
  *next = count;
}

}  // namespace aq
