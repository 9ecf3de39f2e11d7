#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "aq/core/row_set.hpp"
#include "aq/table/table.hpp"
#include "induce/cases/selector.hpp"

namespace aq {

/// The training cases that satisfy a selector: the bits of `words`, exclusive-or `flip`. Where
/// `other` is set that is only a first guess, and the cases in which the two differ must be tested.
struct Block {
  const Word* words = nullptr;
  const Word* other = nullptr;
  Word flip = 0;

  bool is_exact() const { return other == nullptr; }
};

/// A selector with its block.
struct Literal {
  Block block;
  Selector selector;
};

/// The blocks of one attribute. Its codes are grouped into a few bins with a bitset each, so that
/// memory stays linear; a selector that splits a bin is refined case by case.
class AttributeBlocks {
 public:
  AttributeBlocks() = default;
  AttributeBlocks(AttributeBlocks&&) = default;
  AttributeBlocks& operator=(AttributeBlocks&&) = default;
  /// `rows` gives the table row of each case, and must outlive this.
  AttributeBlocks(const Table& table, std::size_t attribute, RowSpan rows, std::size_t most_bins);

  const Column& column() const { return *column_; }
  bool is_ordered() const { return ordered_; }
  /// Whether some case has one of LERS's do-not-care or attribute-concept values.
  bool has_wild_cells() const { return wild_ != nullptr; }
  /// Whether it is ordered and has attribute-concept cells. Such a cell may satisfy both sides of
  /// an interval, by two of its values, and yet not the interval.
  bool has_gapped_cells() const { return ordered_ && !concept_values_.empty(); }
  /// Whether some case has a wild cell or a lost one.
  bool has_lers_cells() const { return has_lers_cells_; }
  /// Distinct known values among the training cases.
  std::size_t value_count() const { return value_count_; }

  Code code(Row position) const { return column_->code(rows_[position]); }
  bool is_known(Code code) const { return code < column_->levels(); }
  Missing missing_kind(Code code) const { return static_cast<Missing>(code - column_->levels()); }
  Code code_of(Missing kind) const { return column_->code_of(kind); }
  /// Whether a training case has this known value.
  bool occurs(Code code) const { return slots_[code] != 0; }
  /// The values that an attribute-concept cell of this case stands for, ascending.
  std::span<const Code> concept_values(Row position) const;

  /// Bins are numbered from 1; those of an ordered attribute ascend.
  std::size_t bin_count() const { return bins_.size(); }
  std::size_t bin_of(Code code) const { return slots_[code]; }
  Code first_code(std::size_t number) const { return bin(number).first; }
  /// The cases in a bin and, if ordered, in those below it.
  const Word* bitset(std::size_t number) const { return slot(number); }
  bool shares_bin(Code code) const { return bin(bin_of(code)).first != bin(bin_of(code)).last; }
  /// The first bins of a nominal attribute may each hold the rare values that speak for one class.
  bool is_group(std::size_t number) const { return number - 1 < groups_.size(); }
  std::span<const Code> group(std::size_t number) const { return groups_[number - 1]; }
  /// Whether bins are single values, or runs of ordered ones, and missing cells are all plain.
  bool is_regular() const { return regular_; }
  /// For a regular attribute. Ordered: the widest selectors that admit a bin and none above it, or
  /// none below it. Nominal: `=` and `!=` its value. The bin after the last has the missing cells,
  /// with `is missing` and `is known`.
  const Literal& literal(std::size_t bin, bool second) const {
    return literals_[2 * bin + (second ? 1 : 0)];
  }

  Block block(const Selector& selector) const;

  /// For a group the case must have no known value, and an attribute-concept cell satisfies it.
  bool satisfies(const Selector& selector, Row position) const;
  /// Which of `bits`, the word at `index` of some set, satisfy the selector.
  Word filter(const Selector& selector, const Block& block, Word bits, std::size_t index) const;

 private:
  /// The lowest and highest training code in a bin.
  struct Bin {
    Code first;
    Code last;
  };
  /// Stands for a nominal attribute's bin of several values, which are no run of codes.
  static constexpr Bin scattered_values = {0, ~Code{0}};

  const Bin& bin(std::size_t number) const { return bins_[number - 1]; }
  Word* slot(std::size_t index) { return words_.data() + index * stride_; }
  const Word* slot(std::size_t index) const { return words_.data() + index * stride_; }
  Block side(std::size_t index, std::size_t other, bool complement) const {
    const std::size_t offset = complement ? complements_ : 0;
    return {slot(offset + index),
            index != other || has_wild_cells() ? slot(offset + other) : nullptr,
            complement && complements_ == 0 ? ~Word{0} : 0};
  }

  void bin_each_value();
  void drop_empty_bins();
  void bin_in_order(std::span<const Row> counts, std::size_t most_bins);
  void bin_by_frequency(std::vector<Row> counts, std::size_t most_bins);
  void fill_slots();
  bool is_empty(std::size_t index) const;
  void derive_slots();
  void make_literals();
  void collect_concept_values();

  const Column* column_ = nullptr;
  std::span<const Code> classes_;
  RowSpan rows_;
  std::uint32_t attribute_ = 0;
  bool ordered_ = false;
  bool has_lers_cells_ = false;
  bool regular_ = false;
  std::size_t value_count_ = 0;
  std::vector<Bin> bins_;
  std::vector<std::vector<Code>> groups_;
  std::vector<Literal> literals_;
  /// For each code its bitset. Slot 0 is empty; then come the bins, cumulative if ordered; then
  /// the plain, lost and wild cells; then, if the column has any, each bin's known complement.
  std::vector<std::uint8_t> slots_;
  std::size_t complements_ = 0;
  std::size_t stride_ = 0;
  std::vector<Word> words_;
  const Word* wild_ = nullptr;
  std::vector<std::vector<Code>> concept_values_;
};

}  // namespace aq
