#include <algorithm>
#include <array>
#include <stdexcept>

#include "aq/core/format.hpp"
#include "export/sql/syntax.hpp"
#include "table/text/characters.hpp"

namespace aq::sql {
namespace {

/// A function of the scripts, as a format for each Dialect.
struct Function {
  std::string_view name;
  std::array<std::string_view, 3> formats;
};

constexpr auto functions = std::to_array<Function>({
    // Each takes a text, and the characters to take off it.
    {"trim", {"TRIM({0}, {1})", "BTRIM({0}, {1})", "BTRIM({0}, {1})"}},
    {"ltrim", {"LTRIM({0}, {1})", "LTRIM({0}, {1})", "TRIM(LEADING {1} FROM {0})"}},
    {"rtrim", {"RTRIM({0}, {1})", "RTRIM({0}, {1})", "TRIM(TRAILING {1} FROM {0})"}},
    {"instr", {"INSTR({0}, {1})", "STRPOS({0}, {1})", "INSTR({0}, {1})"}},
    // Sure to change only A to Z, whatever the locale.
    {"lower", {"LOWER({0})", "LOWER({0} COLLATE \"C\")", "LOWER({0})"}},
    // Replaces each character of the second text, none of them printable ASCII, by its like in the
    // third.
    {"translate",
     {"IIF({0} NOT GLOB '*[^ -~]*', {0}, (WITH RECURSIVE r(todo, done) AS (SELECT {0}, ''\n"
      "    UNION ALL SELECT SUBSTR(todo, 2), done || SUBSTR({2} || todo, "
      "INSTR({1} || todo, SUBSTR(todo, 1, 1)), 1)\n"
      "    FROM r WHERE todo <> '') SELECT done FROM r WHERE todo = ''))",
      "TRANSLATE({0}, {1}, {2})", "TRANSLATE({0}, {1}, {2})"}},
    // The number that a text of digits spells; NULL for an empty text. Others raise no error.
    {"whole",
     {"CAST(NULLIF({0}, '') AS INT)", "SUBSTRING({0} FROM '^[0-9]{{1,9}}$')::int",
      "TRY_CAST({0} AS INT)"}},
    // The number that a text spells as programs write numbers, or NULL.
    {"number",
     {"IIF({0} = CAST({0} AS NUMERIC), CAST({0} AS REAL), NULL)",
      "SUBSTRING({0} FROM '^[-+]?(?:[0-9]+[.]?[0-9]*|[.][0-9]+)(?:[eE][-+]?[0-9]+)?$')::float8",
      "TRY_CAST(REGEXP_EXTRACT({0}, '^[-+]?[0-9.]+([eE][-+]?[0-9]+)?$', 0) AS DOUBLE)"}},
    {"real", {"CAST({0} AS REAL)", "CAST({0} AS FLOAT8)", "CAST({0} AS DOUBLE)"}},
    {"no_text", {"NULL", "NULL::text", "CAST(NULL AS STRING)"}},
    {"infinity", {"9e999", "'Infinity'::float8", "DOUBLE('Infinity')"}},
    // Stands for a number or date that cannot be read. It equals itself and nothing else.
    {"unreadable", {"'unreadable'", "'NaN'::float8", "DOUBLE('NaN')"}},
    {"least", {"MIN({0}, {1})", "LEAST({0}, {1})", "LEAST({0}, {1})"}},
    {"greatest", {"MAX({0}, {1})", "GREATEST({0}, {1})", "GREATEST({0}, {1})"}},
    // Seconds since 1970 at the start of a year's month.
    {"month_start",
     {"STRFTIME('%s', PRINTF('%04d-%02d-01', {0}, {1}))",
      "EXTRACT(EPOCH FROM MAKE_DATE({0}, {1}, 1))::float8",
      "UNIX_DATE(MAKE_DATE({0}, {1}, 1)) * 86400D"}},
    // Aggregates: the union of bits, each given alone; and whether there are different texts.
    {"bit_or", {"SUM(DISTINCT {0})", "BIT_OR({0})", "BIT_OR({0})"}},
    {"varies", {"COUNT(DISTINCT {0}) > 1", "MIN({0}) <> MAX({0})", "MIN({0}) <> MAX({0})"}},
    // An item of a list of texts, counted from 0; NULL past the end.
    {"item", {"JSON_EXTRACT({0}, '$[{1}]')", "{0}[{1} + 1]", "TRY_ELEMENT_AT({0}, {1} + 1)"}},
});

/// `@like(text, 'pattern')`. The pattern is a glob in quotes, in which 9 stands for any digit.
std::string like(Dialect dialect, const std::string& text, std::string_view quoted) {
  const bool is_glob = dialect == Dialect::sqlite;
  std::string pattern;
  bool is_in_set = false;
  for (const char c : quoted.substr(1, quoted.size() - 2)) {
    if (is_in_set || c == '[') {
      is_in_set = c != ']';
      pattern += c;
    } else if (c == '\'' && dialect == Dialect::spark) {
      // The script has it doubled.
      pattern += pattern.ends_with("[") ? "\\']" : "[";
    } else if (c == '9') {
      pattern += "[0-9]";
    } else if (is_glob || !std::string_view("*.+()|$").contains(c)) {
      pattern += c;
    } else {
      pattern += c == '*' ? ".*" : aq::format("[{}]", c);
    }
  }
  if (is_glob) return aq::format("{} GLOB '{}'", text, pattern);
  pattern = pattern.starts_with(".*") ? pattern.substr(2) : "^" + pattern;
  pattern = pattern.ends_with(".*") ? pattern.substr(0, pattern.size() - 2) : pattern + "$";
  return aq::format("{} {} '{}'", text, dialect == Dialect::spark ? "RLIKE" : "~", pattern);
}

class Expander {
 public:
  Expander(Dialect dialect, std::string_view script, const Variables& variables)
      : dialect_(dialect), rest_(script), variables_(variables) {}

  /// Expands up to the end or, in an argument, up to its comma or bracket.
  std::string expand(bool is_argument) {
    std::string result;
    for (int depth = 0; !rest_.empty();) {
      const char c = rest_.front();
      if (is_argument && depth == 0 && (c == ',' || c == ')')) break;
      if (take(rest_, "@")) {
        result += call();
      } else if (take(rest_, "$")) {
        result += variables_.at(std::string(take_name()));
      } else {
        depth += static_cast<int>(c == '(') - static_cast<int>(c == ')');
        const std::size_t length = c == '\'' ? rest_.find(c, 1) + 1 : 1;
        result += rest_.substr(0, length);
        rest_.remove_prefix(length);
      }
    }
    return result;
  }

 private:
  std::string_view take_name() {
    return take_while(rest_, [](char c) { return is_lower(c) || c == '_'; });
  }

  std::string call() {
    const std::string_view name = take_name();
    std::array<std::string, 3> arguments;
    for (std::string& argument : arguments) {
      if (!take(rest_, "(") && !take(rest_, ", ")) break;
      argument = expand(true);
    }
    take(rest_, ")");
    auto& [first, second, third] = arguments;
    if (name == "like") return like(dialect_, first, second);
    const auto* const function = std::ranges::find(functions, name, &Function::name);
    if (function == functions.end()) throw std::logic_error("unknown function in an SQL script");
    return format_arguments(function->formats[static_cast<std::size_t>(dialect_)],
                            fmt::make_format_args(first, second, third));
  }

  Dialect dialect_;
  std::string_view rest_;
  const Variables& variables_;
};

}  // namespace

std::string Syntax::portable(std::string_view script, const Variables& variables) const {
  return Expander(dialect_, script, variables).expand(false);
}

}  // namespace aq::sql
