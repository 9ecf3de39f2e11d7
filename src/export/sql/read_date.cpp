#include <array>

#include "aq/core/format.hpp"
#include "aq/table/dates.hpp"
#include "export/sql/reading.hpp"
#include "table/text/characters.hpp"

namespace aq::sql {
namespace {

/// Takes the text apart: the day from the clock, each into its fields, and the fields into order.
std::vector<Definitions> date_layers() {
  return {
      {{"cell", "$clean"}},
      {{"stamp", R"(CASE$by_pattern
  WHEN @like($cell, '99999999') THEN SUBSTR($cell, 1, 4) || '-' || SUBSTR($cell, 5, 2) || '-' || SUBSTR($cell, 7)
  WHEN SUBSTR(@lower($cell), 1, 3) IN ('mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun')
    THEN @ltrim(@ltrim(@lower($cell), w.letters), ' ,-./')
  ELSE @lower($cell) END)"}},
      {{"head", R"(CASE WHEN @instr($stamp, ':') = 0 THEN $stamp
  ELSE @rtrim(SUBSTR($stamp, 1, @instr($stamp, ':') - 1), w.digits) END)"}},
      {{"calendar",
        "@rtrim(REPLACE(REPLACE(REPLACE(REPLACE($head, '1st', '1'), '2nd', '2'), '3rd', '3'), "
        "'th', "
        "''), ' ,.at')"},
       {"clock",
        "CASE WHEN SUBSTR($stamp, LENGTH($head) + 2, 1) = ':' THEN '0' ELSE '' END || "
        "SUBSTR($stamp, LENGTH($head) + 1)"}},
      {{"named", "@trim($calendar, '0123456789 ,-./')"},
       {"tail", "@ltrim($clock, '0123456789:.,')"}},
      {{"fields",
        "@trim(REPLACE($calendar, $named, '/' || SUBSTR(w.months, @instr(w.months, '|' || $named) "
        "- "
        "2, 2) || '/'), ' ,-./')"},
       {"hms",
        "SUBSTR($clock, 1, LENGTH($clock) - LENGTH($tail)) || "
        "SUBSTR('00:00:00.000', LENGTH($clock) - LENGTH($tail) + 1)"},
       {"words", "REPLACE(@rtrim($tail, '0123456789:+-'), ' ', '')"},
       {"shift", "REPLACE(@ltrim($tail, w.letters || ' '), ':', '')"}},
      {{"a", "SUBSTR($fields, 1, LENGTH($fields) - LENGTH(@ltrim($fields, w.digits)))"},
       {"b", "@trim(@trim($fields, w.digits), ' ,-./')"},
       {"c", "SUBSTR($fields, LENGTH(@rtrim($fields, w.digits)) + 1)"},
       {"hours", "@whole(SUBSTR($hms, 1, 2))"},
       {"east",
        "COALESCE(@whole(SUBSTR($shift, 2)), 0) * CASE WHEN LENGTH($shift) > 3 THEN 1 ELSE 100 "
        "END"}},
      {{"form", R"(CASE WHEN @like($calendar, '[a-z]*') THEN 'mdy' WHEN LENGTH($a) = 4 THEN 'ymd'
  WHEN $named <> '' THEN $first WHEN $convention <> 'unknown' THEN $convention
  WHEN @whole($a) > 12 OR @whole($a) = @whole($b) THEN 'dmy' WHEN @whole($b) > 12 THEN 'mdy' END)"}},
      {{"y", "CASE $form WHEN 'ymd' THEN $a ELSE $c END"},
       {"m", "@whole(CASE $form WHEN 'mdy' THEN $a ELSE $b END)"},
       {"d", "@whole(CASE $form WHEN 'ymd' THEN $c WHEN 'mdy' THEN $b WHEN 'dmy' THEN $a END)"}}};
}

constexpr std::string_view date_body = R"(CASE
  {}
  WHEN @like($fields, '9*9') AND @ltrim($b, w.digits) = '' AND (LENGTH($y) = 2 OR LENGTH($y) = 4 AND $y <> '0000')
    AND ($named = '' OR LENGTH($named) > 2 AND @instr(w.months, '|' || $named) > 0) AND $m BETWEEN 1 AND 12
    AND $d BETWEEN 1 AND CASE WHEN $m IN (4, 6, 9, 11) THEN 30 WHEN $m <> 2 THEN 31 WHEN @whole($y) % 4 = 0 THEN 29 ELSE 28 END
    AND @like($hms, '99:[0-5]9:[0-5]9[.,]999*') AND LENGTH($clock) - LENGTH($tail) NOT IN (3, 4, 6, 7)
    AND $hours < CASE WHEN @like($words, '[ap]m*') THEN 13 ELSE 24 END
    AND REPLACE(REPLACE($words, 'am', ''), 'pm', '') IN ('', 'z', 'utc', 'gmt')
    AND ($shift = '' OR @like($shift, '[-+]9*') AND NOT @like($shift, '[-+]*[^0-9]*') AND $east < 1460)
  THEN ((@month_start(CASE LENGTH($y) WHEN 4 THEN @whole($y) ELSE {} + (@whole($y) + {}) % 100 END, $m)
    + ($d - 1) * 86400 + @whole(SUBSTR($hms, 4, 2)) * 60 + @whole(SUBSTR($hms, 7, 2))
    + 3600 * CASE SUBSTR($words, 1, 2) WHEN 'am' THEN $hours % 12 WHEN 'pm' THEN $hours % 12 + 12 ELSE $hours END
    + ($east * 36 + $east % 100 * 24) * CASE WHEN @like($shift, '-*') THEN 1 ELSE -1 END
    ) * 1000 + @whole(SUBSTR($hms, 10, 3))) / 1e3
  ELSE @unreadable()
END)";

/// A stored number is a date only in the two ways that SQLite has: as a Julian day, or as Unix time
/// that is too large, or too round, to be anything else.
constexpr std::string_view date_script = R"(CASE
  WHEN $is_number AND $number BETWEEN 1721426 AND 5373484 AND $number <> ROUND($number / 86400) * 86400
    THEN ROUND(($number - 2440587.5) * 864e5) / 1e3
  WHEN $is_number AND ABS($number) BETWEEN 1 AND 1e10 AND (ABS($number) >= 1e8 OR $number = ROUND($number / 86400) * 86400)
    THEN $number
  WHEN $text <> '' THEN {}
END)";

/// For each Dialect, the engine's own quick reading of ISO 8601, or NULL.
constexpr std::array<std::string_view, 3> iso_dates = {
    "CASE WHEN $text IN (DATE($text, '+0 days'), DATETIME($text, '+0 days'))\n"
    "      THEN @real(STRFTIME('%s', $text)) END",
    "FLOOR(1000 * EXTRACT(EPOCH FROM CASE WHEN $text ~ '^$iso([-+][0-9]{2}(:[0-9]{2})*|Z)$' AND "
    "LENGTH($text) > 19 THEN ($text)::timestamptz\n"
    "      WHEN $text ~ '^$iso$' THEN ($text)::timestamp AT TIME ZONE 'UTC' END))::float8 / 1e3",
    "CASE WHEN $text RLIKE '^$iso$'\n"
    "      THEN UNIX_MILLIS(TRY_CAST($text || IF(LENGTH($text) = 10, ' 00:00:00Z', 'Z') AS "
    "TIMESTAMP)) / 1e3 END"};
constexpr std::string_view iso_pattern =
    "[12][0-9]{3}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])"
    "([ T][0-9]{2}:[0-9]{2}:[0-9]{2}([.][0-9]+)?)?";

/// Spark's TIMESTAMP may hold a time that had no zone, which it took to be the session's, or one
/// that had. In a session outside UTC the two differ, and no threshold may lie between them.
constexpr std::string_view spark_timestamp =
    R"(CASE WHEN TYPEOF($column) = 'timestamp' AND $shown <> $instant
  AND EXISTS(ARRAY($thresholds), b -> b BETWEEN LEAST($shown, $instant) AND GREATEST($shown, $instant))
  THEN @unreadable() ELSE $shown END)";

constexpr std::string_view order_shown = R"(COALESCE(@bit_or(CASE
  WHEN $text IS NULL OR $text IN ($marks) OR @like($text, '999*') THEN 0
  WHEN @like($text, '*9[-./][23]9[-./]9*') OR @like($text, '*9[-./]1[3-9][-./]9*') THEN 2
  WHEN @like(@ltrim(@lower($text), w.letters || ' ,'), '[23]9[-./]9*[-./]9*')
    OR @like(@ltrim(@lower($text), w.letters || ' ,'), '1[3-9][-./]9*[-./]9*') THEN 1
  ELSE 0 END), 0))";

/// What the rule file's date-format says.
struct DateFormat {
  /// `dmy`, `mdy`, `ymd`, some order that only a pattern can have, or nothing.
  std::string order;
  /// For a pattern whose fields have fixed widths: the texts that fit it, and a script that writes
  /// `$cell` year first.
  std::string glob;
  std::string rewriting;

  bool is_usual() const { return order != "ydm" && order != "myd" && order != "dym"; }
};

std::string spelt_out(std::string_view pattern) {
  std::string result;
  while (!pattern.empty()) {
    if (take(pattern, "%F")) {
      result += "%Y-%m-%d";
    } else if (take(pattern, "%T")) {
      result += "%H:%M:%S";
    } else if (take(pattern, "%D")) {
      result += "%m/%d/%y";
    } else {
      result += pattern.front();
      pattern.remove_prefix(1);
    }
  }
  return result;
}

DateFormat date_format(const Schema& schema, int first_year = usual_first_year) {
  if (!schema.notation.date_format.contains('%')) return {ascii_lower(schema.notation.date_format)};
  const std::string pattern = spelt_out(schema.notation.date_format);
  DateFormat format;
  Variables fields = {{"Y", "'1970'"}, {"m", "'01'"}, {"d", "'01'"},
                      {"H", "'00'"},   {"M", "'00'"}, {"S", "'00'"}};
  bool is_fixed = true;
  std::size_t place = 1;
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    if (pattern[i] != '%' || i + 1 == pattern.size()) {
      is_fixed &= is_letter(pattern[i]) || std::string_view(" ,-./:_").contains(pattern[i]);
      format.glob += pattern[i];
      ++place;
      continue;
    }
    const char code = pattern[++i];
    if (std::string_view("Yymde").contains(code))
      format.order += code == 'e' ? 'd' : to_lower(code);
    const std::size_t width = code == 'Y' ? 4 : code == 'b' ? 3 : 2;
    is_fixed &= std::string_view("YymbdHMS").contains(code);
    format.glob += code == 'b' ? "[A-Za-z][A-Za-z][A-Za-z]" : std::string(width, '9');
    std::string field = aq::format("SUBSTR($cell, {}, {})", place, width);
    if (code == 'y') {
      field = aq::format("CASE WHEN {0} < '{1:02}' THEN '{3}' ELSE '{2}' END || {0}", field,
                         first_year % 100, first_year / 100, first_year / 100 + 1);
    }
    fields[code == 'y'   ? "Y"
           : code == 'b' ? "m"
                         : std::string(1, code)] = code == 'b' ? "@lower(" + field + ")" : field;
    place += width;
  }
  if (!is_fixed) return {format.order};
  format.rewriting =
      aq::format("{} || '-' || {} || '-' || {} || ' ' || {} || ':' || {} || ':' || {}", fields["Y"],
                 fields["m"], fields["d"], fields["H"], fields["M"], fields["S"]);
  return format;
}

std::string with_iso_pattern(std::string script) {
  for (std::size_t at = 0; (at = script.find("$iso", at)) != std::string::npos;) {
    script.replace(at, 4, iso_pattern);
  }
  return script;
}

}  // namespace

Definitions date_words() {
  return {{"digits", "'0123456789'"},
          {"letters", "'abcdefghijklmnopqrstuvwxyz'"},
          {"months",
           "'01|january02|february03|march04|april05|may06|june07|july08|august09|september"
           "10|october11|november12|december'"}};
}

Evidence date_evidence(const Schema& schema) {
  const std::string order = date_format(schema).order;
  const int trained = order == "mdy" ? 2 : static_cast<int>(order == "dmy" || order == "ymd");
  return {std::string(order_shown), order == "ymd" ? "ymd" : "dmy", "mdy", trained};
}

std::string read_date(const Schema& schema, const Attribute& attribute,
                      const std::vector<double>& thresholds, Syntax syntax, Variables cell) {
  const DateFormat format = date_format(schema, attribute.first_year);
  cell["marks"] = missing_marks(schema, syntax);
  cell["first"] = format.order == "ymd" ? "'ymd'" : "'dmy'";
  std::vector<Definitions> layers = date_layers();
  std::string by_pattern;
  if (!format.rewriting.empty()) {
    by_pattern = aq::format("\n  WHEN @like($cell, '{}') THEN {}", format.glob, format.rewriting);
  }
  if (!format.is_usual()) by_pattern += "\n  WHEN 1 = 1 THEN ''";
  layers[1][0].expression.replace(4, std::string_view("$by_pattern").size(), by_pattern);
  cell["spelt"] = indented(let(syntax, cell, layers,
                               aq::format(date_body, when_no_digits, attribute.first_year,
                                          100 - attribute.first_year % 100)));

  const std::string iso =
      with_iso_pattern(std::string(iso_dates[static_cast<std::size_t>(syntax.dialect())]));
  std::string script = format.is_usual() ? "COALESCE(\n    " + iso + ", $spelt)" : "$spelt";
  if (schema.notation.date_format == "%s") script = "COALESCE(@number($text), " + script + ")";
  std::string date = syntax.portable(aq::format(date_script, script), cell);
  for (const std::string& mark : schema.missing_marks) {
    if (const auto marked = parse_date(mark)) date = aq::format("NULLIF({}, {})", date, *marked);
  }
  if (syntax.dialect() != Dialect::spark || thresholds.empty()) return date;
  Expressions listed;
  for (const double threshold : thresholds) listed.push_back(syntax.real(threshold));
  cell["thresholds"] = joined(listed, ", ");
  cell["date"] = date;
  return let(
      syntax, cell,
      {{{"shown", "$date"}, {"instant", "UNIX_MILLIS(TRY_CAST($column AS TIMESTAMP)) / 1e3"}}},
      spark_timestamp);
}

}  // namespace aq::sql
