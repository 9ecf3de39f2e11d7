#include <algorithm>

#include "aq/core/format.hpp"
#include "export/sql/reading.hpp"
#include "table/conversion/scale.hpp"
#include "table/text/characters.hpp"
#include "table/text/numbers.hpp"
#include "table/text/words.hpp"

namespace aq::sql {
namespace {

/// Signs, brackets and a unit round the digits; thousands marks become spaces.
std::vector<Definitions> number_layers() {
  return {{{"cell", "REPLACE($clean, 'kr.', 'kr')"}},
          {{"digits", "@trim($cell, w.affixes)"}},
          {{"frame", "REPLACE(REPLACE($cell, $digits, '#'), ' ', '')"},
           {"plain",
            "REPLACE(CASE WHEN $convention IN (',', 'hinted') "
            "THEN REPLACE(REPLACE($digits, '.', ' '), ',', '.') "
            "ELSE REPLACE($digits, ',', ' ') END, $apostrophe, ' ')"}},
          {{"unit", "@trim($frame, '#+-()=\"')"}}};
}

constexpr std::string_view number_body = R"(CASE
  {}{}
  WHEN $convention = 'mixed' OR $convention = 'unknown' AND @like($digits, '*,*')
    OR $convention IN ('unknown', 'hinted') AND @like($digits, '[1-9]*.999') AND LENGTH($digits) < 8
    OR @instr(w.units, '|' || $unit || '|') = 0 AND NOT @like($unit, '*[$¢-¥฿₠-₿]'){}
    OR @like($plain, '* *') AND (NOT @like($plain || '.', '[1-9]* 999.*')
      OR @like($plain, '*9999* *') OR @like($plain, '*.* *') OR @like($plain, '* 9 *')
      OR @like($plain, '*[eE]*'))
    THEN @unreadable()
  ELSE COALESCE(@number(REPLACE($plain, ' ', '')) * CASE
    WHEN REPLACE($frame, $unit, '') IN ('#', '+#', '="#"') THEN 1
    WHEN REPLACE($frame, $unit, '') IN ('-#', '(#)') THEN -1
    WHEN REPLACE($frame, $unit, '') = '#-' AND @like($plain, '*[. ]*') THEN -1 END, @unreadable())
END)";

/// For a column that may be a flag.
constexpr std::string_view truths =
    "\n  WHEN @lower($cell) IN ('true', 't', 'yes', 'y') THEN 1"
    "\n  WHEN @lower($cell) IN ('false', 'f', 'no', 'n') THEN 0";

constexpr std::string_view number_script = R"(CASE{}
  WHEN $is_number THEN $number
  WHEN $text <> '' THEN COALESCE(
    CASE WHEN $convention = '.' OR NOT @like($text, '*.999*') THEN @number($text) END, $spelt)
END)";

constexpr std::string_view mark_shown = R"(COALESCE(@bit_or(CASE
  WHEN $text IS NULL OR $text IN ($marks) OR NOT @like($text, '*[.,]9*') THEN 0
  WHEN @like($text, '*,9*[.,]9*') AND NOT @like($text, '*.9*,*') THEN 1
  WHEN @like($text, '*.9*[.,]9*') THEN 2
  WHEN @like(@trim($text, w.affixes), '[1-9]*[.,]999') AND LENGTH(@trim($text, w.affixes)) < 8 THEN 0
  WHEN @like($text, '*,9*') THEN 2 ELSE 1 END), 0)
| CASE WHEN @varies(CASE WHEN @like($text, '*9*') AND $text NOT IN ($marks)
  THEN NULLIF(@trim($text, w.numerals), '') END))";

std::string barred(const std::vector<std::string_view>& words) {
  return "|" + joined({words.begin(), words.end()}, "|") + "|";
}

}  // namespace

Definitions number_words(Syntax syntax) {
  const std::string_view spaces = " \t\r\n\u00a0\u2009\u202f";
  std::string affixes = "ABCDEFGHIJKLMNOPQRSTUVWXYZ+-\u2212()=\"$¢£¤¥฿";
  for (char32_t point = U'₠'; point <= U'₿'; ++point) affixes += utf8_of(point);
  for (const std::string_view unit : unit_names) {
    if (!std::ranges::all_of(unit, is_upper) && !unit.contains('.')) affixes += unit;
  }
  return {{"no_numbers", syntax.text(barred(no_number_words()))},
          {"units", syntax.text("|" + barred({unit_names.begin(), unit_names.end()}))},
          {"affixes", syntax.text(affixes.append(spaces))},
          {"numerals", syntax.text(aq::format("0123456789.,'\u2019eE+-\u2212()=\"{}", spaces))}};
}

std::string missing_marks(const Schema& schema, Syntax syntax) {
  Expressions marks = {"''", "'?'"};
  for (const std::string& mark : schema.missing_marks) marks.push_back(syntax.text(mark));
  return joined(marks, ", ");
}

std::vector<double> marked_numbers(const Schema& schema) {
  std::vector<double> numbers;
  for (const std::string& mark : schema.missing_marks) {
    if (const auto number = parse_number(replaced(mark, {{',', "."}}))) numbers.push_back(*number);
  }
  return numbers;
}

Evidence number_evidence(const Schema& schema, const Attribute& attribute) {
  std::string script(mark_shown);
  if (attribute.scale.percent > 0) {
    // Training had per cent signs, and the ninth decile of the numbers without may be a fraction.
    script +=
        aq::format("\n  OR 10 * COUNT(CASE WHEN $size > {} THEN 1 END) < COUNT(NULLIF($size, 0))",
                   largest_fraction(attribute.scale.percent));
  }
  const std::optional<char> decimal = schema.notation.decimal;
  const int trained = !decimal ? 0 : *decimal == ',' ? 2 : 1;
  // The reader heeds all of a file's columns, and the query only those that the rules test. `1.234`
  // is a thousand only if some column has a decimal comma and none a point, which it cannot know.
  return {script + " THEN 3 ELSE 0 END", ".", ",", trained, "hinted"};
}

std::string read_number(const Schema& schema, const Attribute& attribute, Syntax syntax,
                        Variables cell) {
  const double percent = attribute.scale.percent;
  const double bare = attribute.scale.bare;
  cell["marks"] = missing_marks(schema, syntax);
  cell["apostrophe"] = syntax.text("'");
  const bool had_fractions = percent == 0 && bare > 0 && bare <= largest_fraction(100);
  cell["spelt"] =
      indented(let(syntax, cell, number_layers(),
                   aq::format(number_body, when_no_digits, percent == 0 && bare <= 1 ? truths : "",
                              had_fractions ? " OR $unit = '%'" : "")));
  std::string number = syntax.portable(
      aq::format(number_script,
                 percent > 0 ? "\n  WHEN $convention = 'mixed' THEN @unreadable()" : ""),
      cell);
  for (const double mark : marked_numbers(schema)) {
    number = aq::format("NULLIF({}, {})", number, mark);
  }
  return number;
}

}  // namespace aq::sql
