#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "aq/table/table.hpp"
#include "table/conversion/quantities.hpp"
#include "table/inference/sheet.hpp"

// The second stage of reading: a column's type, and a code for each of its spellings.

namespace aq {

/// One column of a sheet.
struct RawColumn {
  const Sheet& sheet;
  std::size_t index;
  /// In place of the header's.
  std::optional<Role> read_as;

  const Spellings& spellings() const { return sheet.columns[index]; }
  const std::string& name() const { return sheet.header.names[index]; }
  Role role() const { return read_as.value_or(sheet.header.roles[index]); }
  const std::vector<std::string>& domain() const { return sheet.header.domains[index]; }
  const MissingMarks& marks() const { return sheet.conventions.marks(); }
  LetterCase letter_case() const { return sheet.conventions.letter_case(); }
};

/// What each spelling stands for.
struct Coding {
  Attribute attribute;
  /// The distinct numbers or dates, ascending.
  std::vector<double> numbers;
  /// By spelling, as a Column has them: the kinds of Missing come after the levels.
  std::vector<Code> codes;
  /// Each completes "column 'x': ".
  std::vector<std::string> notes;
  Assumptions assumptions;

  Code levels() const { return static_cast<Code>(attribute.values.size() + numbers.size()); }
  bool has_missing() const { return std::ranges::max(codes) >= levels(); }
};

/// Infers the type, unless the column's role states it.
Coding code_attribute(const RawColumn& column);

/// Joins the spellings of each value. Unless the column is stated to be nominal, `NA` is missing if
/// it has only numbers beside it.
Coding code_nominal(const RawColumn& column);

Coding code_ordinal(const RawColumn& column);

/// Codes the decision, and drops from the sheet the rows that have none. Refuses one that is unlike
/// a class, and rows of units or totals.
Coding code_decision(Sheet& sheet, const Monitor& monitor);

/// Drops from the sheet the rows whose weight is 0.
void drop_weightless_rows(Sheet& sheet, const Monitor& monitor);

/// From the columns that the options name.
Design design_of(const Sheet& sheet);

/// Design::groups, for the values of a column.
std::vector<Code> groups_by(const RawColumn& column, const Coding& coding);

/// Returns the distinct `numbers` in ascending order, and sets each of `ranks` to its number's
/// place among them. NaNs are passed over.
std::vector<double> rank(std::span<const double> numbers, std::span<Code> ranks);

/// Why the column only identifies its rows, if it does.
std::optional<std::string> identifier_kind(const RawColumn& column, const Coding& coding);

}  // namespace aq
