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

/// Joins the spellings of each value. Unless the column is stated to be nominal, `NA` and its like
/// are missing as the Company has it.
Coding code_nominal(const RawColumn& column);

Coding code_ordinal(const RawColumn& column);

/// Codes the decision, and drops from the sheet the rows that have none. Refuses one that is unlike
/// a class, and rows of units or totals.
Coding code_decision(Sheet& sheet, const Monitor& monitor);

/// Drops from the sheet the rows whose weight is 0.
void drop_weightless_rows(Sheet& sheet, const Monitor& monitor);

/// From the columns that the options name.
Design design_of(const Sheet& sheet);

/// Design::groups, where each spelling stands for one of `values` or for none.
std::vector<Code> groups_by(const Spellings& spellings, std::span<const Code> codes, Code values);

/// Attribute::first_year for a column of these dates, ascending.
int first_year_around(std::span<const double> dates);

/// If the column has two-digit years, the first of the hundred years that suit it best. `dates` are
/// its spellings as read in any century, NaN for missing ones.
std::optional<int> century_of_short_years(const RawColumn& column, std::span<const double> dates);

/// Returns the distinct `numbers` in ascending order, and sets each of `ranks` to its number's
/// place among them. NaNs are passed over.
std::vector<double> rank(std::span<const double> numbers, std::span<Code> ranks);

/// What becomes of a column that may tell rows apart rather than describe them.
struct Screening {
  bool is_left_out = false;
  /// For one that is, and whose values repeat: Design::groups.
  std::vector<Code> groups;
};

/// Holds a column to the principle that a value is worth testing only if enough rows stand behind
/// it. This may make `coding` nominal, or pool its rare values; it adds a note if it does anything.
Screening screen(const RawColumn& column, Coding& coding);

}  // namespace aq
