#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "table/conversion/quantities.hpp"
#include "table/conversion/scale.hpp"
#include "table/conversion/value_index.hpp"
#include "table/records/dictionary.hpp"

// The third stage of reading: text becomes the cells of an attribute whose type is known.

namespace aq {

/// Converts one column of successive records.
class Converter {
 public:
  /// The first record with each kind of spelling that the user should hear of.
  struct Firsts {
    /// No value of the attribute.
    std::optional<std::size_t> unseen;
    /// A value only by ignoring case.
    std::optional<std::size_t> folded;
  };

  /// The arguments must outlive it.
  Converter(const Attribute& attribute, std::size_t column, const Conventions& conventions);

  std::size_t column() const { return column_; }

  /// Looks ahead for the way in which the column writes numbers or dates.
  void observe(const Records& records);

  /// Fills a cell for each record, and returns those of the Firsts that no earlier batch had.
  /// Throws Misread about the record at position().
  Firsts convert(const Records& records, Cell* cells);
  std::size_t position() const { return position_; }

  /// See ScaleCheck; `cells` are those that convert() has just filled.
  std::optional<std::string> scale_problem(std::span<const Cell> cells) {
    return scale_.problem(cells, quantities_.is_percent());
  }

  const Assumptions& assumptions() const { return quantities_.assumptions(); }

 private:
  /// False unless all are plain numbers or missing.
  bool convert_plain(CellList::Slice raw, std::span<Cell> cells) const;
  Cell value_of(std::string_view text);
  Cell quantity_of(std::string_view text);
  Cell unseen();

  const Attribute* attribute_;
  std::size_t column_;
  const Conventions* conventions_;
  ValueIndex values_;
  QuantityReader quantities_;
  ScaleCheck scale_;
  /// Digits that are labels, such as postcodes: NA among them is missing, as among numbers.
  bool are_values_numbers_;
  /// The cell for each spelling met lately.
  Dictionary spellings_;
  std::vector<Cell> cells_;
  std::size_t position_ = 0;
  Firsts firsts_;
};

}  // namespace aq
