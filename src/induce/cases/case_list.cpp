#include "induce/cases/case_list.hpp"

#include <utility>

#include "aq/core/dispatch.hpp"

namespace aq {
namespace {

/// Pads the last word of a list, and satisfies nothing.
constexpr Code no_case = ~Code{0};
constexpr std::size_t most_remembered_words = std::size_t{1} << 22U;

/// Which of 64 codes are from `low` to `high`. In halves, which have as many bits as a code.
AQ_DISPATCHED Word codes_within(const Code* codes, Code low, Code high) {
  constexpr Code half = word_bits / 2;
  Code lower = 0;
  Code upper = 0;
#pragma omp simd reduction(| : lower, upper)
  for (Code i = 0; i < half; ++i) {
    lower |= static_cast<Code>(codes[i] - low <= high - low) << i;
    upper |= static_cast<Code>(codes[half + i] - low <= high - low) << i;
  }
  return Word{upper} << half | lower;
}

/// As `satisfying`, but for LERS's wild cells.
Word codes_satisfying(const Code* codes, const Selector& selector, Code levels) {
  const Code code = selector.code;
  switch (selector.relation) {
    case Relation::equal: return codes_within(codes, code, code);
    case Relation::unequal:
      return codes_within(codes, 0, levels - 1) & ~codes_within(codes, code, code);
    case Relation::at_most: return codes_within(codes, 0, code);
    case Relation::at_least: return codes_within(codes, code, levels - 1);
    case Relation::between: return codes_within(codes, code, selector.last);
    case Relation::missing: return codes_within(codes, levels, levels);
    default: return codes_within(codes, 0, levels - 1);
  }
}

}  // namespace

CaseList::CaseList(const TrainingSet& cases, RowList positions)
    : cases_(&cases),
      positions_(std::move(positions)),
      codes_(start(words_for(size()), 0), no_case) {
  for (std::size_t attribute = 0; attribute < cases.attribute_count(); ++attribute) {
    cases.attribute(attribute).column().with_codes([&](const auto* cells) {
      for (Row number = 0; number < size(); ++number) {
        codes_[start(number / word_bits, attribute) + number % word_bits] =
            cells[cases.table_row(positions_[number])];
      }
    });
  }
}

Word CaseList::satisfying(const Selector& selector, std::size_t index) const {
  const AttributeBlocks& blocks = cases_->attribute(selector.attribute);
  const Code* const codes = &codes_[start(index, selector.attribute)];
  Word bits = codes_satisfying(codes, selector, blocks.column().levels());
  if (!blocks.has_wild_cells()) return bits;
  const Word wild =
      codes_within(codes, blocks.code_of(Missing::any), blocks.code_of(Missing::concept_value));
  for_each_bit(wild, index, [&](Row number) {
    if (blocks.satisfies(selector, positions_[number])) bits |= bit_of(number);
  });
  return bits;
}

ListBlocks::ListBlocks(CaseList list) : list_(std::move(list)) {
  std::size_t keys = 0;
  for (std::size_t attribute = 0; attribute < list_.cases().attribute_count(); ++attribute) {
    first_keys_.push_back(keys);
    keys += 2 * (std::size_t{list_.cases().attribute(attribute).column().levels()} + 1);
  }
  numbers_.resize(keys);
}

void ListBlocks::assign(CaseList list) {
  list_ = std::move(list);
  forget();
}

void ListBlocks::forget() {
  for (const std::size_t key : keys_) numbers_[key] = 0;
  keys_.clear();
}

std::span<const Word* const> ListBlocks::of(std::span<const Selector> selectors) {
  const std::size_t length = words_for(list_.size());
  if (keys_.size() * length > most_remembered_words) forget();
  const std::size_t room = (keys_.size() + selectors.size()) * length;
  if (words_.size() < room) words_.resize(room);
  found_.resize(selectors.size());
  for (std::size_t i = 0; i < selectors.size(); ++i)
    found_[i] = &words_[find(selectors[i]) * length];
  return found_;
}

/// The index of the selector's bitset, which is made if need be.
inline std::size_t ListBlocks::find(const Selector& selector) {
  const Relation relation = selector.relation;
  const bool has_code = relation != Relation::missing && relation != Relation::known;
  const bool is_second =
      relation == Relation::equal || relation == Relation::at_least || relation == Relation::known;
  const std::size_t key = first_keys_[selector.attribute] +
                          (has_code ? 2 * (std::size_t{selector.code} + 1) : 0) +
                          (is_second ? 1 : 0);
  // An interval is too rare to remember.
  const bool has_key = relation != Relation::between;
  if (has_key && numbers_[key] != 0) return numbers_[key] - 1;

  const std::size_t length = words_for(list_.size());
  for (std::size_t index = 0; index < length; ++index)
    words_[keys_.size() * length + index] = list_.satisfying(selector, index);
  keys_.push_back(key);
  if (has_key) numbers_[key] = static_cast<Row>(keys_.size());
  return keys_.size() - 1;
}

}  // namespace aq
