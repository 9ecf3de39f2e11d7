#include "table/text/words.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>

#include "aq/table/csv_writer.hpp"
#include "aq/table/dates.hpp"
#include "aq/table/text.hpp"
#include "table/text/characters.hpp"
#include "table/text/dates.hpp"
#include "table/text/numbers.hpp"

namespace aq {
namespace {

constexpr std::string_view na_words =
    "na|n/a|n.a.|n.a|nan|-nan|nat|null|(null)|<null>|<na>|\\n|#n/a|#na|#n/a n/a|#nv|#n/d|#n/b|";
constexpr std::string_view other_no_numbers =
    "-|--|---|.|..|\u2013|\u2014|none|nil|missing|unknown|undefined|(blank)|";

/// `list` is in lower case, with a bar after each entry.
bool is_among(std::string_view text, std::string_view list) {
  while (!list.empty()) {
    const std::size_t bar = list.find('|');
    if (spells(text, list.substr(0, bar))) return true;
    list.remove_prefix(bar + 1);
  }
  return false;
}

/// Splits at punctuation and where lower case turns to upper.
std::vector<std::string_view> words_of(std::string_view name) {
  const auto is_word_part = [](char c) { return is_letter(c) || c == '#' || !is_ascii(c); };
  std::vector<std::string_view> words;
  for (std::size_t begin = 0, end = 0; begin < name.size(); begin = std::max(end, begin + 1)) {
    for (end = begin; end < name.size() && is_word_part(name[end]); ++end) {
      if (end > begin && is_lower(name[end - 1]) && is_upper(name[end])) break;
    }
    if (end > begin) words.push_back(name.substr(begin, end - begin));
  }
  return words;
}

bool has_word_among(std::string_view name, std::string_view list) {
  return std::ranges::any_of(words_of(name),
                             [list](std::string_view word) { return is_among(word, list); });
}

std::optional<double> number_under_either_mark(std::string_view text) {
  if (const std::optional<double> number = plain_number(text)) return number;
  const std::optional<Amount> amount = read_amount(text, ',');
  return amount && amount->unit.empty() ? std::optional(amount->value) : std::nullopt;
}

}  // namespace

std::string_view cell_text(std::string_view raw) {
  const auto is_plain = [](char c) { return c > '\'' && is_ascii(c); };
  if (raw.empty() || (is_plain(raw.front()) && is_plain(raw.back()))) return raw;
  const std::string_view text = trimmed(raw);
  const bool is_text_formula = text.starts_with("=\"") && text.find('"', 2) == text.size() - 1;
  if (is_text_formula) return trimmed(text.substr(2, text.size() - 3));
  if (const std::string_view bare = unguarded(text); bare != text) return trimmed(bare);
  const bool is_quoted = text.starts_with('\'') && text.find('\'', 1) == text.size() - 1;
  return is_quoted ? trimmed(text.substr(1, text.size() - 2)) : text;
}

MissingMarks::MissingMarks(const std::vector<std::string>& extra, Missing meaning, bool is_lers)
    : extra_(extra), meaning_(meaning), is_lers_(is_lers) {
  for (const std::string& mark : extra) {
    if (const auto number = number_under_either_mark(mark)) numbers_.push_back(*number);
    if (const auto date = parse_date(mark)) dates_.push_back(*date);
  }
}

std::optional<Missing> MissingMarks::look_up(std::string_view text) const {
  if (is_lers_ && text == "?") return Missing::lost;
  if (is_lers_ && text == "*") return Missing::any;
  if (is_lers_ && text == "-") return Missing::concept_value;
  if (text.empty() || text == "?" || std::ranges::count(extra_, text) > 0) return meaning_;
  if (numbers_.empty()) return std::nullopt;
  const std::optional<double> number = number_under_either_mark(text);
  if (number && std::ranges::count(numbers_, *number) > 0) return meaning_;
  return std::nullopt;
}

bool is_na_word(std::string_view text) {
  if (text.size() < 2 || std::string_view("nN#<(\\-").find(text.front()) == std::string::npos) {
    return false;
  }
  // Spreadsheets' errors in any language: #DIV/0!, #WERT!, #NOM?.
  if (text.front() == '#' && text.size() > 4 && (text.back() == '!' || text.back() == '?')) {
    return std::ranges::none_of(text, is_lower);
  }
  return text == "None" || is_among(text, na_words);
}

bool is_no_number(std::string_view text) {
  return is_na_word(text) || is_among(text, other_no_numbers);
}

std::vector<std::string_view> no_number_words() {
  std::vector<std::string_view> words;
  for (std::string_view list : {na_words, other_no_numbers}) {
    do {
      words.push_back(take_while(list, [](char c) { return c != '|'; }));
    } while (take(list, "|") && !list.empty());
  }
  return words;
}

void Company::add(std::string_view value) {
  are_numbers_ = are_numbers_ && plain_number(value);
  are_codes_ = are_codes_ && value.size() == 2 && is_upper(value[0]) && !is_lower(value[1]);
}

bool Company::takes_as_missing(std::string_view text) const {
  if (!is_na_word(text)) return are_numbers_ && text == ".";
  if (are_numbers_) return true;
  if (text == "NA") return !are_codes_;
  constexpr auto written = std::to_array<std::string_view>({"NaN", "nan", "NaT", "NULL", "null"});
  return !std::ranges::all_of(text, is_letter) || std::ranges::contains(written, text);
}

std::optional<bool> truth_of(std::string_view text) {
  text = cell_text(text);
  if (is_among(text, "true|t|yes|y|1|1.0|")) return true;
  if (is_among(text, "false|f|no|n|0|0.0|")) return false;
  return std::nullopt;
}

std::string_view without_stop(std::string_view text) {
  if (text.size() > 1 && text.ends_with('.') && !text.ends_with("..")) text.remove_suffix(1);
  return text;
}

std::optional<double> infinity_in(std::string_view text) {
  const bool is_negative = take(text, "-") || take(text, "\u2212");
  if (!is_negative) take(text, "+");
  if (!is_among(text, "inf|infinity|\u221e|")) return std::nullopt;
  return is_negative ? -HUGE_VAL : HUGE_VAL;
}

bool is_plainly_cased(std::string_view text) {
  std::size_t capitals = 0;
  std::size_t smalls = 0;
  while (!text.empty()) {
    const utf8proc_category_t category = utf8proc_category(take_character(text));
    if (category == UTF8PROC_CATEGORY_LU) {
      if (smalls > 0) return false;
      ++capitals;
    } else if (category == UTF8PROC_CATEGORY_LL) {
      if (capitals > 1) return false;
      ++smalls;
    } else if (category != UTF8PROC_CATEGORY_MN) {
      capitals = smalls = 0;
    }
  }
  return true;
}

bool is_quantity(std::string_view text) {
  if (std::ranges::none_of(text, is_digit)) return false;
  return plain_number(text) || read_amount(text, '.') || read_amount(text, ',') ||
         read_date(text, DateOrder::day_first) || read_date(text, DateOrder::month_first);
}

bool is_total_label(std::string_view text) {
  if (text.ends_with(':')) text.remove_suffix(1);
  return is_among(text, "total|totals|grand total|sum|summe|gesamt|");
}

bool is_named_like_decision(std::string_view name) {
  return is_among(name, "class|decision|target|label|outcome|");
}

bool is_named_like_money(std::string_view name) {
  const std::vector<std::string_view> words = words_of(name);
  return !words.empty() &&
         is_among(words.back(), "price|amount|cost|fare|salary|wage|income|revenue|sales|rent|");
}

Naming naming_of(std::string_view name) {
  constexpr std::string_view things =
      "case|record|subject|patient|participant|respondent|customer|client|user|member|person|"
      "household|employee|student|passenger|transaction|account|invoice|policy|encounter|"
      "serial|";
  // These may also count a place in a sequence.
  constexpr std::string_view places = "row|obs|observation|instance|example|sample|order|";
  const std::vector<std::string_view> words = words_of(name);
  if (words.empty()) return Naming::plain;
  const std::string_view last = words.back();
  if (is_among(words.front(), "id|") || is_among(last, "id|uuid|guid|identifier|mrn|pid|uid|")) {
    return Naming::id;
  }
  if (is_among(last, "key|no|nr|nbr|num|number|#|")) {
    return words.size() == 2 && is_among(words.front(), things) ? Naming::id : Naming::label;
  }
  if (name_key(name) == "rownames") return Naming::label;
  if (words.size() > 1) return Naming::plain;
  const bool ends_in_id = last.size() > 2 && spells(last.substr(last.size() - 2), "id");
  const std::string_view stem = last.substr(0, last.size() - (ends_in_id ? 2 : 0));
  const bool is_run_together =
      ends_in_id && (is_among(stem, places) ||
                     is_among(stem, "store|product|item|device|session|loan|cust|emp|"));
  if (is_among(stem, things) || is_run_together) return Naming::id;
  return is_among(last, places) || is_among(last, "index|idx|name|unnamed|n\u00b0|")
             ? Naming::label
             : Naming::plain;
}

bool is_named_like_postcode(std::string_view name) {
  return has_word_among(name, "zip|zipcode|postcode|postal|postalcode|plz|");
}

bool is_named_like_code(std::string_view name, Naming least) {
  const std::string key = name_key(name);
  return key.ends_with("code") || naming_of(name) >= least || is_named_like_postcode(name) ||
         has_word_among(name, "code|phone|telephone|tel|fax|fips|sku|isbn|ean|upc|ssn|pin|ticket|");
}

}  // namespace aq
