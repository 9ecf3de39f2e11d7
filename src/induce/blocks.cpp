#include "induce/blocks.hpp"

#include <algorithm>
#include <array>

namespace aq {
namespace {

/// Slots past the last bin.
constexpr std::size_t plain_slot = 1;
constexpr std::size_t lost_slot = 2;
constexpr std::size_t wild_slot = 3;

std::vector<Row> count_codes(const Column& column, RowSpan rows) {
  // Two tallies, so that a run of equal codes does not wait on one counter.
  const std::size_t codes = column.levels() + missing_kinds;
  std::vector<Row> counts(2 * codes);
  column.with_codes([&](const auto* cells) {
    std::size_t i = 0;
    for (; i + 1 < rows.size(); i += 2) {
      ++counts[cells[rows[i]]];
      ++counts[codes + cells[rows[i + 1]]];
    }
    if (i < rows.size()) ++counts[cells[rows[i]]];
  });
  for (std::size_t code = 0; code < codes; ++code) counts[code] += counts[codes + code];
  counts.resize(codes);
  return counts;
}

}  // namespace

AttributeBlocks::AttributeBlocks(const Table& table, std::size_t attribute, RowSpan rows,
                                 std::size_t most_bins)
    : column_(&table.column(attribute)),
      classes_(table.classes()),
      rows_(rows),
      attribute_(static_cast<std::uint32_t>(attribute)),
      ordered_(table.attribute(attribute).type != Type::nominal),
      stride_(words_for(rows.size())) {
  const std::vector<Row> counts = count_codes(*column_, rows);
  const Code levels = column_->levels();
  const std::span<const Row> known(counts.data(), levels);
  value_count_ = levels - std::ranges::count(known, 0U);
  slots_.resize(counts.size());
  bins_.reserve(std::min(value_count_, 2 * most_bins));
  if (ordered_ || value_count_ <= most_bins) {
    bin_in_order(known, most_bins);
  } else {
    bin_by_frequency(known, most_bins);
  }
  const auto cells = [&](Missing kind) { return counts[levels + static_cast<Code>(kind)]; };
  const Row wild = cells(Missing::any) + cells(Missing::concept_value);
  has_lers_cells_ = cells(Missing::lost) + wild > 0;
  fill_slots(has_lers_cells_ || cells(Missing::plain) > 0);
  if (wild > 0) wild_ = slot(bin_count() + wild_slot);
  if (cells(Missing::concept_value) > 0) collect_concept_values();
  regular_ = !has_lers_cells_ && (ordered_ || value_count_ <= most_bins);
  if (regular_) make_literals();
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

/// Common values get a bin each, and the rare ones are dealt over as many more.
void AttributeBlocks::bin_by_frequency(std::span<const Row> counts, std::size_t most_bins) {
  bins_.assign(most_bins, {0, 1});
  std::size_t rare = 0;
  for (Code code = 0; code < counts.size(); ++code) {
    if (counts[code] == 0) continue;
    const bool is_common = counts[code] * most_bins >= rows_.size();
    if (is_common) bins_.push_back({code, code});
    slots_[code] = static_cast<std::uint8_t>(is_common ? bins_.size() : 1 + rare++ % most_bins);
  }
}

void AttributeBlocks::fill_slots(bool has_missing) {
  const std::size_t bins = bin_count();
  constexpr std::array kind_slots = {plain_slot, lost_slot, wild_slot, wild_slot};
  for (Code kind = 0; kind < missing_kinds; ++kind) {
    slots_[column_->levels() + kind] = static_cast<std::uint8_t>(bins + kind_slots[kind]);
  }
  const std::size_t direct = bins + 1 + (has_missing ? wild_slot : plain_slot);
  complements_ = has_missing ? direct : 0;
  words_.resize((direct + (has_missing ? bins + 1 : 0)) * stride_);
  std::array<Word, 256> by_slot;
  for (std::size_t index = 0; index < stride_; ++index) {
    std::fill_n(by_slot.begin(), bins + 1 + wild_slot, 0);
    const RowSpan rows =
        rows_.subspan(index * word_bits)
            .first(std::min<std::size_t>(word_bits, rows_.size() - index * word_bits));
    column_->with_codes([&, slots = slots_.data()](const auto* cells) {
      Word bit = 1;
      for (const Row row : rows) {
        by_slot[slots[cells[row]]] |= bit;
        bit <<= 1U;
      }
    });
    for (std::size_t b = 2; ordered_ && b <= bins; ++b) by_slot[b] |= by_slot[b - 1];
    for (std::size_t s = 1; s < direct; ++s) slot(s)[index] = by_slot[s];
    if (!has_missing) continue;
    const Word absent =
        by_slot[bins + plain_slot] | by_slot[bins + lost_slot] | by_slot[bins + wild_slot];
    for (std::size_t b = 0; b <= bins; ++b) slot(direct + b)[index] = ~(by_slot[b] | absent);
  }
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
  const std::span<const Code> values = concept_values(position);
  if (selector.relation == Relation::equal)
    return std::ranges::binary_search(values, selector.code);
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
