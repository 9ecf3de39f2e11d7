#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "table/conversion/quantities.hpp"
#include "table/conversion/scale.hpp"
#include "table/conversion/value_index.hpp"
#include "table/records/dictionary.hpp"

// The third stage of reading: text becomes the cells of an attribute whose type is known.

namespace aq {

/// Where new rows come from, and who hears of them.
struct CaseSource {
  std::string name;
  const Header& header;
  Conventions conventions;
  Monitor monitor;
  /// Schema::lists_all_values.
  bool are_values_known = true;
  /// How a message starts about a column's cell, by its index among those being converted.
  std::function<std::string(std::size_t index, std::size_t column)> place;
  Assumptions assumptions;

  /// The column of each of the schema's attributes. It is an error if one is missing.
  std::vector<std::size_t> find_columns(const Schema& schema, const NameIndex& index) const;
};

/// Converts one column of new rows, a batch at a time. What the user should hear of, it says once.
class Converter {
 public:
  /// The arguments must outlive it; `values` indexes the attribute's.
  Converter(const Attribute& attribute, const ValueIndex& values, std::size_t column,
            CaseSource& source);

  std::size_t column() const { return column_; }
  /// For the decision, whose unknown labels the scoring reports.
  void allow_unseen() { is_silent_on_unseen_ = true; }

  /// Looks ahead for the way in which the column writes numbers or dates.
  void observe(CellList::Slice raw, std::size_t count);

  void convert(CellList::Slice raw, std::span<Cell> cells);
  /// See ScaleCheck; `cells` are the next rows'.
  void check_scale(std::span<const Cell> cells);

 private:
  /// False unless all are plain numbers or missing.
  bool convert_plain(CellList::Slice raw, std::span<Cell> cells) const;
  Cell cell_of(std::string_view text);
  Cell value_of(std::string_view text);
  Cell quantity_of(std::string_view text);
  Cell symbol_of(std::string_view text);
  Cell unseen(std::string_view text);
  std::string about(std::string_view text, std::string_view remark) const;

  const Attribute* attribute_;
  const ValueIndex* values_;
  std::size_t column_;
  CaseSource* source_;
  QuantityReader quantities_;
  ScaleCheck scale_;
  /// The cell for each spelling met lately.
  Dictionary spellings_;
  std::vector<Cell> cells_;
  std::size_t position_ = 0;
  bool is_silent_on_unseen_;
  bool has_folded_ = false;
  /// Words for true and false are 1 and 0 only in a column that has no other numbers.
  bool has_truths_ = false;
  bool may_be_flag_;
};

}  // namespace aq
