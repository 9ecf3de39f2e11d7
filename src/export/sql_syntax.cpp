#include "export/sql_syntax.hpp"

#include <algorithm>
#include <utility>

#include "aq/core/error.hpp"
#include "aq/core/format.hpp"
#include "aq/table/dates.hpp"

namespace aq {
namespace {

/// Well under SQLite's 100 arguments to a function and its depth of 1,000.
constexpr std::size_t widest_group = 24;

/// Wraps runs of terms in `opening` and a bracket until one run is left, and joins that.
std::string grouped(Expressions terms, std::string_view separator, std::string_view opening) {
  while (terms.size() > widest_group) {
    Expressions groups;
    for (std::size_t first = 0; first < terms.size(); first += widest_group) {
      const Expressions run(terms.begin() + first,
                            terms.begin() + std::min(terms.size(), first + widest_group));
      groups.push_back(run.size() == 1 ? run[0]
                                       : aq::format("{}{})", opening, joined(run, separator)));
    }
    terms = std::move(groups);
  }
  return joined(terms, separator);
}

void refuse_nul(std::string_view text) {
  if (text.find('\0') == std::string_view::npos) return;
  throw DataError(aq::format("{} holds a NUL character, which SQL cannot: rename it", cited(text)));
}

bool is_plain(std::string_view name) {
  const auto is_word_character = [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
  };
  return !name.empty() && std::ranges::all_of(name, is_word_character);
}

/// Replaces each `\uXXXX` that printable() would write by `opening`, XXXX and `closing`. The text's
/// own backslashes come out doubled.
std::string escaped(std::string_view text, std::string_view opening, std::string_view closing) {
  const std::string safe = printable(replaced(text, {{'\\', "\\\\"}}));
  std::string result;
  for (std::size_t i = 0; i < safe.size(); ++i) {
    if (safe.compare(i, 2, "\\u") == 0) {
      result += aq::format("{}{}{}", opening, safe.substr(i + 2, 4), closing);
      i += 5;
    } else {
      if (safe[i] == '\\') result += safe[i++];
      result += safe[i];
    }
  }
  return result;
}

/// SQLite's literals have no escapes, so the text is assembled from pieces.
std::string sqlite_text(std::string_view value) {
  const std::string quoted = replaced(value, {{'\'', "''"}});
  if (printable(value) == value) return "'" + quoted + "'";
  const std::string pieces = escaped(quoted, "' || char(0x", ") || '");
  if (pieces.find("\\\\") == std::string::npos) return "('" + pieces + "')";
  return "replace('" + pieces + R"(', '\\', '\'))";
}

}  // namespace

std::string chained(Expressions terms, std::string_view operation) {
  return grouped(std::move(terms), operation, "(");
}

std::string SqlSyntax::identifier(std::string_view qualifier, std::string_view name) const {
  refuse_nul(name);
  const bool is_safe = printable(name) == name;
  if (dialect_ == Dialect::spark) {
    const std::string quoted = aq::format("{}`{}`", qualifier, replaced(name, {{'`', "``"}}));
    // Spark substitutes ${...} even inside quotes.
    const bool is_literal = is_safe && name.find("${") == std::string_view::npos;
    return is_literal ? quoted : "IDENTIFIER(" + text(quoted) + ")";
  }
  const std::string quoted = replaced(name, {{'"', "\"\""}});
  if (is_safe || dialect_ == Dialect::sqlite) return aq::format("{}\"{}\"", qualifier, quoted);
  return aq::format("{}U&\"{}\"", qualifier, escaped(quoted, "\\", ""));
}

std::string SqlSyntax::table(std::string_view name) const {
  if (name.empty()) throw OptionError("--table", "must name a table or view, and is empty");
  Expressions parts;
  for (std::size_t first = 0; first <= name.size();) {
    const std::string_view part = name.substr(first, name.find('.', first) - first);
    if (!is_plain(part)) return identifier("", name);
    parts.push_back(identifier("", part));
    first += part.size() + 1;
  }
  return joined(parts, ".");
}

// Without the alias, SQLite would take the name of a column that is not there for a string.
std::string SqlSyntax::column(std::string_view name) const { return identifier("t.", name); }

std::string SqlSyntax::column_as_text(std::string_view name) const {
  return aq::format("CAST({} AS {})", column(name), dialect_ == Dialect::spark ? "STRING" : "TEXT");
}

std::string SqlSyntax::text(std::string_view value) const {
  refuse_nul(value);
  if (dialect_ == Dialect::sqlite) return sqlite_text(value);
  const std::string body = escaped(value, "\\u", "");
  if (dialect_ == Dialect::spark) {
    return "'" + replaced(body, {{'\'', "\\'"}, {'$', "\\u0024"}}) + "'";
  }
  // An E string means the same whatever standard_conforming_strings says.
  return (body == value ? "'" : "E'") + replaced(body, {{'\'', "''"}}) + "'";
}

std::string SqlSyntax::real(double number) const {
  const std::string digits = shortest_decimal(number);
  if (dialect_ == Dialect::postgres) return digits + "::float8";
  if (dialect_ == Dialect::spark) return digits + "D";
  return digits.find_first_of(".e") == std::string::npos ? digits + ".0" : digits;
}

std::string SqlSyntax::numeric_column(const Attribute& attribute) const {
  std::string name = column(attribute.name);
  if (dialect_ != Dialect::sqlite) return name;
  if (attribute.type == Type::date) return "julianday(" + name + ")";
  // SQLite's .import makes TEXT columns, which compare as text, and CAST makes 0 of '' or 'NA'.
  return aq::format("IIF({0} = CAST({0} AS NUMERIC), CAST({0} AS REAL), NULL)", name);
}

Expressions SqlSyntax::missing_texts(const Attribute& attribute) const {
  Expressions texts;
  if (dialect_ != Dialect::sqlite) return texts;
  for (const std::string_view mark : {"", "?"}) {
    if (std::ranges::count(attribute.values, mark) == 0) texts.push_back(text(mark));
  }
  return texts;
}

std::string SqlSyntax::threshold(const Attribute& attribute, double number) const {
  if (attribute.type != Type::date) return shortest_decimal(number);
  const std::string date = text(format_date(number));
  return dialect_ == Dialect::sqlite ? "julianday(" + date + ")" : "TIMESTAMP " + date;
}

std::string SqlSyntax::greatest(Expressions terms, std::string_view separator) const {
  if (terms.size() == 1) return terms[0];
  const std::string opening = dialect_ == Dialect::sqlite ? "MAX(" : "GREATEST(";
  return opening + grouped(std::move(terms), separator, opening) + ")";
}

std::string SqlSyntax::pick(const std::string& index, const Expressions& options) const {
  // Spark would copy the operand of a CASE into each of its branches.
  if (dialect_ == Dialect::spark) {
    return aq::format("ARRAY({}, NULL)[CAST({} AS INT)]", joined(options, ", "), index);
  }
  std::string choice = "CASE " + index;
  for (std::size_t i = 0; i < options.size(); ++i) {
    choice += aq::format("\n    WHEN {} THEN {}", i, options[i]);
  }
  return choice + "\n  END";
}

std::string SqlSyntax::interpreted(const std::string& expression) const {
  if (dialect_ == Dialect::sqlite) return expression;
  // Spark generates no code for the body of a lambda.
  if (dialect_ == Dialect::spark) return "TRANSFORM(ARRAY(0), unused -> " + expression + ")[0]";
  // PostgreSQL compiles a query whose estimated cost is high. It spreads the expression's cost over
  // the rows that it expects from the second branch, which is empty and never runs.
  return "(SELECT " + expression +
         "\n  -- Keeps the JIT compiler, which would take minutes, away from this expression\n"
         "  UNION ALL SELECT NULL FROM generate_series(1, 1000000) AS n WHERE n < 0 LIMIT 1)";
}

}  // namespace aq
