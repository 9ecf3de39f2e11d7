#include "export/sql/spellings.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <set>

#include "aq/core/format.hpp"
#include "aq/table/case_reader.hpp"
#include "aq/table/text.hpp"
#include "export/sql/syntax.hpp"
#include "table/text/characters.hpp"
#include "table/text/numbers.hpp"
#include "table/text/words.hpp"

namespace aq::sql {
namespace {

using Texts = std::set<std::string>;

/// More zeros than a code is likely to have had.
constexpr std::string_view padding = "000000000";

template <class Change>
std::string with_each_character(std::string_view text, Change change) {
  std::string result;
  while (!text.empty()) result += utf8_of(change(take_character(text)));
  return result;
}

std::int32_t small_letter(std::int32_t point) {
  const std::int32_t capital = utf8proc_toupper(point);
  // Greek has two small sigmas. Turkish's dotless i is no spelling of i.
  return utf8proc_tolower(point > 0x7f && capital > 0x7f ? capital : point);
}

std::string in_smalls(std::string_view text) { return with_each_character(text, small_letter); }
std::string in_capitals(std::string_view text) {
  return with_each_character(text, utf8proc_toupper);
}

std::string decomposed(const std::string& text) {
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> result(
      utf8proc_NFD(reinterpret_cast<const utf8proc_uint8_t*>(text.c_str())), std::free);
  return result ? reinterpret_cast<const char*>(result.get()) : text;
}

std::string without_padding(std::string_view digits) {
  take_while(digits, [](char c) { return c == '0'; });
  return std::string(digits);
}

bool is_whole(std::string_view text) {
  take(text, "-");
  return all_digits(text);
}

std::string stem_of(const std::string& text, bool drops_fraction) {
  if (text.size() > 1 && text.ends_with('.') && !text.ends_with("..")) {
    return text.substr(0, text.size() - 1);
  }
  return drops_fraction && parse_number(text) ? cased_key(text) : text;
}

/// The spellings that may matter, each as SQL has it once it is cleaned.
Texts likely_spellings(const Schema& schema, const Attribute& attribute) {
  Texts forms = {"", "?", "true", "false", "t", "f", "yes", "no", "y", "n", "1", "0"};
  for (const std::string_view word : no_number_words()) forms.insert(cased_key(word));
  for (const std::string& mark : schema.missing_marks) forms.insert(cased_key(mark));
  for (const std::string& value : attribute.values) {
    const std::string key = cased_key(value);
    forms.insert({key, key + ".", stem_of(key, false), decomposed(key), value_key(value)});
    if (parse_number(value)) forms.insert(value);
    if (all_digits(key)) forms.insert(without_padding(key));
    if (key.find_first_of("=@+-") == 0) forms.insert("'" + key);
    if (const std::size_t at = key.find("ss"); at != std::string::npos) {
      forms.insert(std::string(key).replace(at, 2, "ß"));
    }
  }
  Texts spellings = {"None", "NaN", "NaT"};
  for (const std::string& form : forms) {
    spellings.insert({form, in_smalls(form), in_capitals(form)});
    if (is_whole(form)) spellings.insert(form + ".0");
    if (all_digits(form)) spellings.insert(aq::format("{}{}", padding, without_padding(form)));
  }
  return spellings;
}

std::map<std::string, Cell> ask_reader(const Schema& schema, Attribute attribute,
                                       const Texts& texts) {
  attribute.name = "cell";
  Schema coding = {.attributes = {std::move(attribute)},
                   .decision = {"class"},
                   .missing_marks = schema.missing_marks,
                   .notation = schema.notation};
  std::string file = "row,cell\n";
  for (const std::string& text : texts) file += "1,\"" + replaced(text, {{'"', "\"\""}}) + "\"\n";
  CaseReader reader = CaseReader::of_text(file, coding, {.delimiter = ',', .skip = 0});
  std::map<std::string, Cell> cells;
  for (auto text = texts.begin(); reader.next();) {
    for (std::size_t row = 0; row < reader.cases().size(); ++row) {
      cells[*text++] = reader.cases().at(0, row);
    }
  }
  return cells;
}

std::pair<std::string, std::string> foreign_letters(const std::map<std::string, Cell>& folded) {
  std::set<std::int32_t> capitals;
  for (const auto& entry : folded) {
    for (std::string_view rest = entry.first; !rest.empty();) {
      const std::int32_t point = take_character(rest);
      if (point > 0x7f) capitals.insert(utf8proc_toupper(point));
      if (point == U'σ') capitals.insert(U'ς');
    }
  }
  std::pair<std::string, std::string> letters;
  for (const std::int32_t capital : capitals) {
    if (capital <= 0x7f || small_letter(capital) == capital) continue;
    letters.first += utf8_of(capital);
    letters.second += utf8_of(small_letter(capital));
  }
  return letters;
}

}  // namespace

ValueSpellings find_spellings(const Schema& schema, const Attribute& attribute,
                              const std::vector<bool>& tested) {
  ValueSpellings result;
  Texts texts = likely_spellings(schema, attribute);
  while (texts.contains(result.other)) result.other += '?';
  texts.insert(result.other);
  std::map<std::string, Cell> cells = ask_reader(schema, attribute, texts);
  for (auto& [text, cell] : cells) {
    if (cell.is_value() && cell.value() != Cell::unseen && !tested[cell.value()]) {
      cell = Cell::of_value(Cell::unseen);
    }
  }
  result.otherwise = cells.at(result.other);
  for (const std::string& value : attribute.values) {
    if (!cells.at(cased_key(value)).is_missing()) result.known.push_back(value);
  }

  std::set<bool> fraction_is_idle;
  for (const auto& [text, cell] : cells) {
    const auto longer = cells.find(text + ".0");
    if (cell == result.otherwise || !is_whole(text) || longer == cells.end()) continue;
    fraction_is_idle.insert(longer->second == cell);
  }
  result.drops_fraction = fraction_is_idle == std::set{true};

  for (const auto& [text, cell] : cells) {
    if (cell == result.otherwise || stem_of(text, result.drops_fraction) != text) continue;
    const auto capitals = cells.find(in_capitals(text));
    if (text.starts_with(padding) && all_digits(text)) {
      if (text != padding) result.padded[without_padding(text)] = cell;
    } else if (text == in_smalls(text) && capitals != cells.end() && capitals->second == cell) {
      result.folded[text] = cell;
    }
  }
  const bool folds_all = schema.notation.letter_case == LetterCase::fold;
  for (const auto& [text, cell] : cells) {
    const std::string stem = stem_of(text, result.drops_fraction);
    Cell found = result.otherwise;
    if (const auto digits = result.padded.find(without_padding(stem));
        digits != result.padded.end()) {
      found = digits->second;
    }
    if (const auto folded = result.folded.find(in_smalls(stem));
        folded != result.folded.end() && (folds_all || is_plainly_cased(text))) {
      found = folded->second;
    }
    if (found != cell) result.cased[text] = cell;
  }
  result.letters = foreign_letters(result.folded);
  return result;
}

}  // namespace aq::sql
