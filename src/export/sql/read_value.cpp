#include <cmath>
#include <map>

#include "aq/core/format.hpp"
#include "export/sql/reading.hpp"
#include "export/sql/spellings.hpp"
#include "table/text/numbers.hpp"

namespace aq::sql {
namespace {

/// Without a spreadsheet's `="..."` or single quotes round it, and with single spaces.
constexpr std::string_view spelling_script =
    R"(CASE WHEN @like($cell, '="*"') THEN @trim(SUBSTR($cell, 3, LENGTH($cell) - 3), ' ')
  WHEN @like($cell, '''*''') AND NOT @like($cell, '''*''*''') THEN @trim($cell, $quotes)
  ELSE REPLACE(REPLACE(REPLACE($cell, ' ', ' ' || w.tab), w.tab || ' ', ''), w.tab, '') END)";

constexpr std::string_view stem_script =
    "CASE WHEN @like($spelling, '*[^.].') THEN @rtrim($spelling, '.'){} ELSE $spelling END";
constexpr std::string_view when_zero_fraction =
    "\n  WHEN @like($spelling, '*9.0*') AND @rtrim(@ltrim($spelling, '-0123456789'), '0') = '.' "
    "THEN @rtrim(@rtrim($spelling, '0'), '.')";

/// Wraps `otherwise` in a look-up of `key`.
std::string look_up(std::string_view key, const std::map<std::string, std::string>& results,
                    const std::string& otherwise) {
  if (results.empty()) return otherwise;
  constexpr std::size_t line_width = 80;
  std::string text = aq::format("CASE {}", key);
  std::size_t line_start = 0;
  for (const auto& [from, to] : results) {
    if (text.size() - line_start > line_width) {
      text += "\n ";
      line_start = text.size();
    }
    text += aq::format(" WHEN {} THEN {}", from, to);
  }
  return aq::format("{}\n  ELSE {} END", text, otherwise);
}

class ValueWriter {
 public:
  ValueWriter(const Schema& schema, const Attribute& attribute, const std::vector<bool>& tested,
              Syntax syntax)
      : schema_(schema),
        attribute_(attribute),
        tested_(tested),
        syntax_(syntax),
        spellings_(find_spellings(schema, attribute, tested)) {}

  std::string write(Variables cell) const {
    std::vector<Definitions> layers = {
        {{"cell", "$clean"}},
        {{"spelling", std::string(spelling_script)}},
        {{"stem", aq::format(stem_script, spellings_.drops_fraction ? when_zero_fraction : "")}}};
    Definitions keys;
    // The tables hold users' text, so they are put round the keys only after the script is read.
    std::string choice = result(spellings_.otherwise);
    const auto consult = [&](const std::string& key, const std::string& script,
                             const std::map<std::string, std::string>& results) {
      if (results.empty()) return;
      keys.push_back({key, script});
      choice = look_up(variable(syntax_, layers.size(), key), results, choice);
    };
    consult("stored", "CASE WHEN $is_number THEN $number END", by_number());
    consult("unpadded", "@ltrim($stem, '0')", written(spellings_.padded));
    consult("folded", folding(cell), written(spellings_.folded));
    consult("marked", "@number(REPLACE($spelling, ',', '.'))", by_mark());
    consult("cased", "$spelling", written(spellings_.cased));

    if (!keys.empty()) layers.push_back(keys);
    cell["choice"] = choice;
    cell["quotes"] = syntax_.text("' ");
    cell["spelt"] = indented(let(syntax_, cell, layers, "$choice"));
    Expressions known;
    for (const std::string& value : spellings_.known) known.push_back(syntax_.text(value));
    cell["known"] = joined(known, ", ");
    return syntax_.portable(aq::format("CASE{}\n  WHEN $text <> '' THEN $spelt\nEND",
                                       known.empty() ? "" : " WHEN $text IN ($known) THEN $text"),
                            cell);
  }

 private:
  std::string result(Cell cell) const {
    if (cell.is_missing()) return "NULL";
    if (cell.value() != Cell::unseen) return syntax_.text(attribute_.values[cell.value()]);
    return syntax_.text(spellings_.other);
  }

  std::map<std::string, std::string> written(const std::map<std::string, Cell>& table) const {
    std::map<std::string, std::string> results;
    for (const auto& [spelling, cell] : table) results[syntax_.text(spelling)] = result(cell);
    return results;
  }

  /// A script for ValueSpellings::folded's key, or NULL if the cell's case may carry meaning.
  std::string folding(Variables& cell) const {
    const auto& [capitals, smalls] = spellings_.letters;
    cell["capitals"] = syntax_.text(capitals);
    cell["smalls"] = syntax_.text(smalls);
    std::string lowered =
        capitals.empty() ? "@lower($stem)" : "@lower(@translate($stem, $capitals, $smalls))";
    if (schema_.notation.letter_case == LetterCase::fold) return lowered;
    return aq::format(
        "CASE WHEN NOT (@like($stem, '*[a-z{1}][A-Z{0}]*') OR "
        "@like($stem, '*[A-Z{0}][A-Z{0}][a-z{1}]*')) THEN {2} END",
        capitals, smalls, lowered);
  }

  /// A stored number has lost its spelling: 1.5 may have been `1.50`, and Spark writes `1.0E7`.
  std::map<std::string, std::string> by_number() const {
    constexpr double least_with_exponent = 1e7;
    constexpr double least_inexact = 1e15;
    std::map<double, std::vector<Code>> codes;
    for (Code code = 0; code < attribute_.values.size(); ++code) {
      const std::optional<double> number = parse_number(attribute_.values[code]);
      if (number && std::abs(*number) < least_inexact) codes[*number].push_back(code);
    }
    std::map<std::string, std::string> results;
    for (const auto& [number, same] : codes) {
      const bool is_found_as_text = std::abs(number) < least_with_exponent &&
                                    number == std::trunc(number) &&
                                    spellings_.folded.contains(aq::format("{:.0f}", number));
      if (same.size() > 1 || is_found_as_text) continue;
      const Cell cell = Cell::of_value(tested_[same[0]] ? same[0] : Cell::unseen);
      if (cell != spellings_.otherwise) results[shortest_decimal(number)] = result(cell);
    }
    return results;
  }

  std::map<std::string, std::string> by_mark() const {
    std::map<std::string, std::string> results;
    for (const double mark : marked_numbers(schema_)) results[shortest_decimal(mark)] = "NULL";
    return results;
  }

  const Schema& schema_;
  const Attribute& attribute_;
  const std::vector<bool>& tested_;
  Syntax syntax_;
  ValueSpellings spellings_;
};

}  // namespace

std::string read_value(const Schema& schema, const Attribute& attribute,
                       const std::vector<bool>& tested, Syntax syntax, Variables cell) {
  return ValueWriter(schema, attribute, tested, syntax).write(std::move(cell));
}

}  // namespace aq::sql
