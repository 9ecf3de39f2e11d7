#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "aq/table/column.hpp"
#include "table/quantities.hpp"
#include "table/sheet.hpp"
#include "table/words.hpp"

// The second and third stages of reading: a column's type, and a code for each of its spellings.

namespace aq {

/// One column of a sheet, with what holds for all of them.
struct RawColumn {
  const Sheet& sheet;
  std::size_t index;
  const MissingMarks& marks;
  const Conventions& conventions;
  LetterCase letter_case;

  const Spellings& spellings() const { return sheet.columns[index]; }
  const std::string& name() const { return sheet.header.names[index]; }
  Role role() const { return sheet.header.roles[index]; }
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
  /// A note about the file as a whole.
  std::string assumption;

  Code levels() const { return static_cast<Code>(attribute.values.size() + numbers.size()); }
};

/// Infers the type, unless the column's role states it.
Coding code_attribute(const RawColumn& column);

/// Joins the spellings of each value. `is_na` tells further words that are missing in this column.
Coding code_nominal(const RawColumn& column, bool (*is_na)(std::string_view) = nullptr);

Coding code_ordinal(const RawColumn& column);

/// Why the column only identifies its rows, if it does.
std::optional<std::string> identifier_kind(const RawColumn& column, const Coding& coding);

}  // namespace aq
