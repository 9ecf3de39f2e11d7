#pragma once

#include <string>
#include <vector>

#include "aq/table/schema.hpp"
#include "export/sql/query.hpp"

// The reader of tables, over again in SQL. No column's type is known when the query is written, so
// each expression takes any type, and tries the cheap and usual case first.
//
// `cell` holds these variables:
//   $text         the cell as text
//   $clean        that, trimmed, and with spaces, quotes and dashes as a keyboard has them
//   $is_number    whether its type is a number's; $number is then its value, or NULL for NaN
//   $convention   for a number or date, how its column is written: see Evidence
// `w` is the row of constants that all columns share.

namespace aq::sql {

/// The value as the rules spell it, NULL if it is missing, or some other text. `tested` tells for
/// each of the attribute's values whether a condition lists it.
std::string read_value(const Schema& schema, const Attribute& attribute,
                       const std::vector<bool>& tested, Syntax syntax, Variables cell);

/// A double, NULL if it is missing, or @unreadable.
std::string read_number(const Schema& schema, const Attribute& attribute, Syntax syntax,
                        Variables cell);

/// The same, in seconds since 1970. `thresholds` are those that the rules compare it with.
std::string read_date(const Schema& schema, const Attribute& attribute,
                      const std::vector<double>& thresholds, Syntax syntax, Variables cell);

/// What the first rows show of how a column is written. The $convention that follows is one of the
/// names here, 'unknown', or 'mixed' if the reader would refuse the column.
struct Evidence {
  /// Aggregates $text, which is NULL for a typed number, and $size, which is any bare number's
  /// magnitude. It gives 1 or 2 for a convention, 3 for both, and 0 for neither.
  std::string script;
  std::string first;
  std::string second;
  /// 1 or 2 if the rule file records one, else 0.
  int trained = 0;
  /// If not empty, it replaces `second` where nothing but other columns shows that.
  std::string second_elsewhere;
};

Evidence number_evidence(const Schema& schema, const Attribute& attribute);
Evidence date_evidence(const Schema& schema);

/// Constants that the expressions for all columns share.
Definitions number_words(Syntax syntax);
Definitions date_words();

/// For numbers and dates: $marks lists the texts that the rule file makes missing.
std::string missing_marks(const Schema& schema, Syntax syntax);

/// The first branches of a CASE that reads `$cell` as a number or date.
inline constexpr std::string_view when_no_digits =
    "WHEN $cell IN ($marks) OR @like($cell, '#*[!?]') OR "
    "@instr(w.no_numbers, '|' || @lower($cell) || '|') > 0 THEN NULL\n"
    "  WHEN @ltrim(@lower($cell), '+') IN ('inf', 'infinity', '∞') THEN @infinity()\n"
    "  WHEN @lower($cell) IN ('-inf', '-infinity', '-∞') THEN -@infinity()";

/// The number that a missing mark spells, with either decimal mark.
std::vector<double> marked_numbers(const Schema& schema);

}  // namespace aq::sql
