#include "export/sql/syntax.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>
#include <utility>

#include "aq/core/error.hpp"
#include "aq/core/format.hpp"
#include "aq/table/text.hpp"
#include "table/text/characters.hpp"

namespace aq::sql {
namespace {

/// Well under SQLite's 100 arguments to a function and its depth of 1,000.
constexpr std::size_t widest_group = 24;
constexpr std::size_t longest_postgres_name = 63;

/// Wraps runs of terms in `opening` and a bracket until one run is left, and joins that.
std::string grouped(Expressions terms, std::string_view separator, std::string_view opening) {
  while (terms.size() > widest_group) {
    Expressions groups;
    for (const auto run : terms | std::views::chunk(widest_group)) {
      groups.push_back(run.size() == 1 ? run[0]
                                       : aq::format("{}{})", opening,
                                                    joined({run.begin(), run.end()}, separator)));
    }
    terms = std::move(groups);
  }
  return joined(terms, separator);
}

void refuse_nul(std::string_view text) {
  if (!text.contains('\0')) return;
  throw DataError(aq::format("{} holds a NUL character, which SQL cannot: rename it", cited(text)));
}

/// Calls `write(character, point)` for each character. The point is 0 unless the character must be
/// escaped, as a reader of the query could not see it or a terminal would act on it.
template <class Write>
void for_each_character(std::string_view text, Write write) {
  while (!text.empty()) {
    const std::string_view from = text;
    const std::int32_t point = take_character(text);
    const std::string_view character = from.substr(0, from.size() - text.size());
    const bool is_visible = point < 0 || (point >= ' ' && point <= '~') ||
                            (printable(character) == character && !trimmed(character).empty());
    write(character, is_visible ? 0 : point);
  }
}

/// Hidden characters become `opening` and four hexadecimal digits, and backslashes are doubled.
std::string escaped(std::string_view text, std::string_view opening) {
  std::string result;
  for_each_character(text, [&](std::string_view character, std::int32_t hidden) {
    result += hidden != 0 ? aq::format("{}{:04x}", opening, hidden) : std::string(character);
    if (character == "\\") result += character;
  });
  return result;
}

/// SQLite's literals have no escapes, so the text is assembled from pieces.
std::string sqlite_text(std::string_view value) {
  Expressions pieces;
  std::string run;
  const auto end_run = [&] {
    if (!run.empty()) pieces.push_back("'" + replaced(run, {{'\'', "''"}}) + "'");
    run.clear();
  };
  for_each_character(value, [&](std::string_view character, std::int32_t hidden) {
    if (hidden == 0) {
      run += character;
      return;
    }
    end_run();
    pieces.push_back(aq::format("CHAR({})", hidden));
  });
  end_run();
  if (pieces.empty()) return "''";
  return pieces.size() == 1 ? pieces[0] : "(" + chained(pieces, " || ") + ")";
}

}  // namespace

std::string chained(Expressions terms, std::string_view operation) {
  return grouped(std::move(terms), operation, "(");
}

// A name in SQLite can hold a line end, which has to stay as it is; hence the care over quotes.
std::string indented(std::string_view text, std::size_t spaces) {
  std::string result;
  char quote = '\0';
  for (const char c : text) {
    result += c;
    if (quote == '\0' && c == '\n') result.append(spaces, ' ');
    if (quote == '\0' && (c == '"' || c == '\'')) {
      quote = c;
    } else if (c == quote || (c == '\n' && quote != '"')) {
      quote = '\0';
    }
  }
  return result;
}

bool is_plain_name(std::string_view name) {
  return !name.empty() &&
         std::ranges::all_of(name, [](char c) { return is_letter(c) || is_digit(c) || c == '_'; });
}

std::string ascii_lower(std::string_view text) {
  return text | std::views::transform(to_lower) | std::ranges::to<std::string>();
}

std::string utf8_of(std::int32_t point) {
  std::array<utf8proc_uint8_t, 4> bytes{};
  return {bytes.begin(), bytes.begin() + utf8proc_encode_char(point, bytes.data())};
}

std::string Syntax::identifier(std::string_view name, std::string_view qualifier) const {
  refuse_nul(name);
  const bool is_safe = printable(name) == name;
  if (dialect_ == Dialect::spark) {
    const std::string quoted = aq::format("{}`{}`", qualifier, replaced(name, {{'`', "``"}}));
    // Spark substitutes ${...} even inside quotes.
    return is_safe && !name.contains("${") ? quoted : "IDENTIFIER(" + text(quoted) + ")";
  }
  const std::string quoted = replaced(kept(name), {{'"', "\"\""}});
  if (is_safe || dialect_ == Dialect::sqlite) return aq::format("{}\"{}\"", qualifier, quoted);
  return aq::format("{}U&\"{}\"", qualifier, escaped(quoted, "\\"));
}

std::string Syntax::table(std::string_view name) const {
  if (name.empty()) throw OptionError("--table", "must name a table or view, and is empty");
  Expressions parts;
  for (const auto letters : name | std::views::split('.')) {
    const std::string_view part(letters);
    if (!is_plain_name(part)) return identifier(name);
    parts.push_back(identifier(part));
  }
  return joined(parts, ".");
}

std::string_view Syntax::kept(std::string_view name) const {
  if (dialect_ != Dialect::postgres || name.size() <= longest_postgres_name) return name;
  return name.substr(0, valid_length(name.substr(0, longest_postgres_name)));
}

void Syntax::require_distinct(const std::vector<std::string>& names) const {
  const bool is_postgres = dialect_ == Dialect::postgres;
  std::map<std::string, std::string_view> seen;
  for (const std::string& name : names) {
    const auto [other, is_new] =
        seen.emplace(is_postgres ? std::string(kept(name)) : ascii_lower(name), name);
    if (is_new || other->second == name) continue;
    throw DataError(aq::format(
        "the columns {} and {} would be one in the database, which {}: rename one in the rule file",
        cited(other->second), cited(name),
        is_postgres ? "keeps only the first 63 bytes of a name" : "ignores the case of names"));
  }
}

std::string Syntax::text(std::string_view value) const {
  refuse_nul(value);
  if (dialect_ == Dialect::sqlite) return sqlite_text(value);
  const std::string body = escaped(value, "\\u");
  if (dialect_ == Dialect::spark) {
    return "'" + replaced(body, {{'\'', "\\'"}, {'$', "\\u0024"}}) + "'";
  }
  // An E string means the same whatever standard_conforming_strings says.
  return (body == value ? "'" : "E'") + replaced(body, {{'\'', "''"}}) + "'";
}

std::string Syntax::real(double number) const {
  const std::string digits = shortest_decimal(number);
  if (dialect_ == Dialect::postgres) return digits + "::float8";
  if (dialect_ == Dialect::spark) return digits + "D";
  return digits.find_first_of(".e") == std::string::npos ? digits + ".0" : digits;
}

std::string Syntax::greatest(Expressions terms, std::string_view separator) const {
  if (terms.size() == 1) return terms[0];
  const std::string opening = dialect_ == Dialect::sqlite ? "MAX(" : "GREATEST(";
  return opening + grouped(std::move(terms), separator, opening) + ")";
}

}  // namespace aq::sql
