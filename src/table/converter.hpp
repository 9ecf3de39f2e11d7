#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "aq/table/cell.hpp"
#include "table/quantities.hpp"
#include "table/records.hpp"
#include "table/values.hpp"
#include "table/words.hpp"

namespace aq {

/// Turns one column of successive records into the cells of a given attribute.
class Converter {
 public:
  /// The arguments must outlive it.
  Converter(const Attribute& attribute, std::size_t column, const MissingMarks& marks,
            const Conventions& conventions, LetterCase letter_case);

  std::size_t column() const { return column_; }

  /// Looks ahead for the way in which the column writes numbers or dates.
  void observe(const Records& records);

  /// Fills a cell for each record. Throws Misread about the record at position().
  void convert(const Records& records, Cell* cells);
  std::size_t position() const { return position_; }

  /// In the last batch, the first record with a new spelling that is no value of the attribute.
  std::optional<std::size_t> first_unseen() const { return first_unseen_; }
  /// And the first whose spelling became a value only by ignoring case.
  std::optional<std::size_t> first_folded() const { return first_folded_; }
  std::string assumption() const { return quantities_.assumption(); }

 private:
  /// False unless all are plain numbers or missing.
  bool convert_plain(CellList::Slice raw, std::span<Cell> cells) const;
  Cell cell_of(std::string_view raw);
  Cell value_of(std::string_view text);
  Cell quantity_of(std::string_view text);
  Cell symbol_of(std::string_view text);
  Cell unseen();

  const Attribute* attribute_;
  std::size_t column_;
  const MissingMarks* marks_;
  ValueIndex values_;
  QuantityReader quantities_;
  /// Digits that are labels, such as postcodes: NA among them is missing, as among numbers.
  bool are_values_numbers_;
  /// The cell for each spelling met lately.
  Dictionary spellings_;
  std::vector<Cell> cells_;
  std::size_t position_ = 0;
  std::optional<std::size_t> first_unseen_;
  std::optional<std::size_t> first_folded_;
};

}  // namespace aq
