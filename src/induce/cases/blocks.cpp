#include "induce/cases/blocks.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <numeric>
#include <utility>

#include "aq/table/level_counts.hpp"
#include "induce/cases/value_groups.hpp"

namespace aq {
namespace {

/// Slots past the last bin.
constexpr std::size_t plain_slot = 1;
constexpr std::size_t lost_slot = 2;
constexpr std::size_t wild_slot = 3;

}  // namespace

AttributeBlocks::AttributeBlocks(const Table& table, std::size_t attribute, RowSpan rows,
                                 std::size_t most_bins)
    : column_(&table.column(attribute)),
      classes_(table.classes()),
      rows_(rows),
      attribute_(static_cast<std::uint32_t>(attribute)),
      ordered_(table.attribute(attribute).type != Type::nominal),
      stride_(words_for(rows.size())) {
  const Code levels = column_->levels();
  slots_.resize(levels + missing_kinds);
  if (levels <= most_bins) {
    bin_each_value();
    fill_slots();
    drop_empty_bins();
    value_count_ = bin_count();
  } else {
    std::vector<Row> counts = level_counts(*column_, rows);
    value_count_ = levels - std::ranges::count(counts, 0U);
    bins_.reserve(std::min(value_count_, 3 * most_bins));
    if (ordered_ || value_count_ <= most_bins) {
      bin_in_order(counts, most_bins);
    } else {
      bin_by_frequency(std::move(counts), most_bins);
    }
    fill_slots();
  }
  derive_slots();
  regular_ = !has_lers_cells_ && (ordered_ || value_count_ <= most_bins);
  if (regular_) make_literals();
}

/// Which values have cases is cheaper to see from their bitsets than to count.
void AttributeBlocks::bin_each_value() {
  bins_.resize(column_->levels());
  for (Code code = 0; code < bins_.size(); ++code) {
    bins_[code] = {code, code};
    slots_[code] = static_cast<std::uint8_t>(code + 1);
  }
}

void AttributeBlocks::drop_empty_bins() {
  for (std::size_t number = bin_count(); number > 0; --number) {
    if (!is_empty(number)) continue;
    slots_[bin(number).first] = 0;
    for (std::uint8_t& later : slots_) later -= later > number ? 1 : 0;
    bins_.erase(bins_.begin() + number - 1);
    words_.erase(words_.begin() + number * stride_, words_.begin() + (number + 1) * stride_);
  }
}

/// Bins of near-equal size, or one a value if there are few enough values.
void AttributeBlocks::bin_in_order(std::span<const Row> counts, std::size_t most_bins) {
  std::size_t cases_left = std::reduce(counts.begin(), counts.end(), std::size_t{0});
  std::size_t values_left = value_count_;
  std::size_t share = 0;
  std::size_t filled = 0;
  for (Code code = 0; code < counts.size(); ++code) {
    if (counts[code] == 0) continue;
    const std::size_t bins_left = most_bins - bins_.size();
    if (bins_left > 0 && (values_left <= bins_left || 2 * filled + counts[code] > 2 * share)) {
      bins_.push_back({code, code});
      share = cases_left / bins_left;
      filled = 0;
    }
    bins_.back().last = code;
    slots_[code] = static_cast<std::uint8_t>(bins_.size());
    filled += counts[code];
    cases_left -= counts[code];
    --values_left;
  }
}

/// Common values get a bin each, and telling ones a bin for each class. The others are dealt over
/// `most_bins` more.
void AttributeBlocks::bin_by_frequency(std::vector<Row> counts, std::size_t most_bins) {
  std::vector<Code> common;
  for (Code code = 0; code < counts.size(); ++code) {
    if (counts[code] * most_bins < rows_.size()) continue;
    common.push_back(code);
    counts[code] = 0;
  }
  groups_ = telling_values(*column_, classes_, rows_, counts, most_bins);
  bins_.assign(groups_.size() + most_bins, scattered_values);
  std::size_t rare = 0;
  for (Code code = 0; code < counts.size(); ++code) {
    if (counts[code] > 0)
      slots_[code] = static_cast<std::uint8_t>(1 + groups_.size() + rare++ % most_bins);
  }
  for (std::size_t number = 1; is_group(number); ++number) {
    for (const Code code : group(number)) slots_[code] = static_cast<std::uint8_t>(number);
  }
  for (const Code code : common) {
    bins_.push_back({code, code});
    slots_[code] = static_cast<std::uint8_t>(bins_.size());
  }
}

/// Gives each case to the one slot of its cell.
void AttributeBlocks::fill_slots() {
  const std::size_t bins = bin_count();
  constexpr std::array kind_slots = {plain_slot, lost_slot, wild_slot, wild_slot};
  for (Code kind = 0; kind < missing_kinds; ++kind) {
    slots_[column_->levels() + kind] = static_cast<std::uint8_t>(bins + kind_slots[kind]);
  }
  const std::size_t direct = bins + 1 + (column_->has_missing() ? wild_slot : plain_slot);
  words_.resize((direct + (column_->has_missing() ? bins + 1 : 0)) * stride_);
  column_->with_codes([&, slots = slots_.data(), stride = stride_](const auto* cells) {
    // Four quarters of a word at once, so that a run of equal codes does not wait on one of them.
    constexpr std::size_t quarter = word_bits / 4;
    std::array<std::array<Word, 256>, 4> parts;
    for (auto& part : parts) std::fill_n(part.begin(), direct, 0);
    const std::size_t whole = rows_.size() / word_bits;
    for (std::size_t index = 0; index < whole; ++index) {
      const Row* const rows = rows_.data() + index * word_bits;
#pragma GCC unroll 16
      for (std::size_t i = 0; i < quarter; ++i) {
        for (std::size_t k = 0; k < 4; ++k)
          parts[k][slots[cells[rows[k * quarter + i]]]] |= 1U << i;
      }
      Word* word = words_.data() + index;
      for (std::size_t s = 1; s < direct; ++s) {
        Word bits = 0;
        for (std::size_t k = 0; k < 4; ++k) bits |= std::exchange(parts[k][s], 0) << (k * quarter);
        *(word += stride) = bits;
      }
    }
    for (Row position = whole * word_bits; position < rows_.size(); ++position)
      slot(slots[cells[rows_[position]]])[whole] |= bit_of(position);
  });
}

bool AttributeBlocks::is_empty(std::size_t index) const {
  return std::all_of(slot(index), slot(index + 1), [](Word word) { return word == 0; });
}

/// Accumulates ordered bins, and makes the complements that missing cells call for.
void AttributeBlocks::derive_slots() {
  const std::size_t bins = bin_count();
  for (std::size_t number = 2; ordered_ && number <= bins; ++number)
    std::transform(slot(number - 1), slot(number), slot(number), slot(number), std::bit_or{});
  if (!column_->has_missing()) return;

  complements_ = bins + wild_slot + 1;
  Word* const known = slot(complements_);
  for (std::size_t i = 0; i < stride_; ++i) {
    known[i] =
        ~(slot(bins + plain_slot)[i] | slot(bins + lost_slot)[i] | slot(bins + wild_slot)[i]);
  }
  for (std::size_t number = 1; number <= bins; ++number) {
    std::transform(slot(number), slot(number + 1), known, slot(complements_ + number),
                   [](Word own, Word all) { return all & ~own; });
  }
  if (!is_empty(bins + wild_slot)) wild_ = slot(bins + wild_slot);
  has_lers_cells_ = has_wild_cells() || !is_empty(bins + lost_slot);
  const Code concept_cell = code_of(Missing::concept_value);
  const auto is_concept_cell = [&](Row row) { return column_->code(row) == concept_cell; };
  if (has_wild_cells() && std::ranges::any_of(rows_, is_concept_cell)) collect_concept_values();
}

void AttributeBlocks::make_literals() {
  const std::size_t bins = bin_count();
  literals_.resize(2 * (bins + plain_slot + 1));
  const auto set = [this](std::size_t number, bool second, std::size_t index, Relation relation,
                          Code code) {
    literals_[2 * number + (second ? 1 : 0)] = {side(index, index, second),
                                                {attribute_, relation, code}};
  };
  for (std::size_t number = 1; number <= bins; ++number) {
    if (!ordered_) {
      set(number, false, number, Relation::equal, bin(number).first);
      set(number, true, number, Relation::unequal, bin(number).first);
    } else if (number < bins) {
      set(number, false, number, Relation::at_most, bin(number + 1).first - 1);
      set(number + 1, true, number, Relation::at_least, bin(number).last + 1);
    }
  }
  set(bins + plain_slot, false, bins + plain_slot, Relation::missing, 0);
  set(bins + plain_slot, true, 0, Relation::known, 0);
}

void AttributeBlocks::collect_concept_values() {
  for (const Row row : rows_) {
    if (classes_[row] >= concept_values_.size()) concept_values_.resize(classes_[row] + 1);
    if (is_known(column_->code(row))) concept_values_[classes_[row]].push_back(column_->code(row));
  }
  for (std::vector<Code>& values : concept_values_) {
    std::ranges::sort(values);
    values.erase(std::unique(values.begin(), values.end()), values.end());
  }
}

std::span<const Code> AttributeBlocks::concept_values(Row position) const {
  return concept_values_[classes_[rows_[position]]];
}

Block AttributeBlocks::block(const Selector& selector) const {
  const Code code = selector.code;
  switch (selector.relation) {
    case Relation::equal:
    case Relation::unequal: {
      const bool complement = selector.relation == Relation::unequal;
      if (!occurs(code)) return side(0, 0, complement);
      return side(shares_bin(code) ? 0 : bin_of(code), bin_of(code), complement);
    }
    case Relation::at_most:
    case Relation::at_least: {
      const bool complement = selector.relation == Relation::at_least;
      const Code cut = complement ? code : code + 1;
      const std::size_t below =
          std::ranges::lower_bound(bins_, cut, {}, &Bin::last) - bins_.begin();
      const bool splits_bin = below < bin_count() && bins_[below].first < cut;
      return side(below, below + (splits_bin ? 1 : 0), complement);
    }
    case Relation::between: {
      const Block up_to = block({attribute_, Relation::at_most, selector.last});
      return {slot(0), up_to.is_exact() ? up_to.words : up_to.other};
    }
    case Relation::in_group: return side(code, code, false);
    case Relation::not_in_group: return side(code, code, true);
    case Relation::missing: return side(bin_count() + plain_slot, bin_count() + plain_slot, false);
    case Relation::known: break;
  }
  return side(0, 0, true);
}

bool AttributeBlocks::satisfies(const Selector& selector, Row position) const {
  const Code cell = code(position);
  if (is_known(cell)) return selector.accepts(cell);
  switch (missing_kind(cell)) {
    case Missing::plain: return selector.relation == Relation::missing;
    case Missing::lost: return false;
    case Missing::any: return true;
    case Missing::concept_value: break;
  }
  if (selector.is_of_group()) return true;
  const std::span<const Code> values = concept_values(position);
  if (selector.relation == Relation::equal)
    return std::ranges::binary_search(values, selector.code);
  if (selector.relation == Relation::between) {
    const auto first = std::ranges::lower_bound(values, selector.code);
    return first != values.end() && *first <= selector.last;
  }
  return !values.empty() && (selector.accepts(values.front()) || selector.accepts(values.back()));
}

Word AttributeBlocks::filter(const Selector& selector, const Block& block, Word bits,
                             std::size_t index) const {
  Word doubtful = block.is_exact() ? 0 : block.words[index] ^ block.other[index];
  const Word wild = has_wild_cells() ? wild_[index] : 0;
  // Where all the wild cells are do-not-care, none needs a look.
  if (!concept_values_.empty()) doubtful |= wild;
  Word kept = bits & ((block.words[index] ^ block.flip) | wild) & ~doubtful;
  for_each_bit(bits & doubtful, index, [&](Row position) {
    if (satisfies(selector, position)) kept |= bit_of(position);
  });
  return kept;
}

}  // namespace aq
