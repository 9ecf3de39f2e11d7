#include "table/text/numbers.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <string>

#include "aq/table/text.hpp"
#include "table/text/characters.hpp"

namespace aq {
namespace {

using namespace std::string_view_literals;

constexpr std::array thousands_marks = {","sv,      "."sv,      " "sv,      "'"sv,
                                        "\u00a0"sv, "\u202f"sv, "\u2009"sv, "\u2019"sv};

/// Takes a unit, and the space after it, from the start of `text`. Capitals may come before a
/// currency's symbol, as in US$.
std::string_view take_unit(std::string_view& text) {
  if (text.empty() || is_digit(text.front())) return {};
  const auto* const named = std::ranges::find_if(
      unit_names, [text](std::string_view name) { return text.starts_with(name); });
  std::string_view rest = text;
  if (named != unit_names.end()) {
    rest.remove_prefix(named->size());
  } else if (take_while(rest, is_upper).size() > 3 || rest.empty() ||
             utf8proc_category(take_character(rest)) != UTF8PROC_CATEGORY_SC) {
    return {};
  }
  const std::string_view unit = text.substr(0, text.size() - rest.size());
  text = trimmed(rest);
  return unit;
}

/// -1, 1, or 0 where there is no sign.
int take_sign(std::string_view& text) {
  if (take(text, "-") || take(text, "\u2212")) return -1;
  return take(text, "+") ? 1 : 0;
}

/// Takes the digits before the decimal mark. Groups have three digits; in Indian style, all but the
/// last have two.
bool take_whole_part(std::string_view& text, char decimal, std::string& digits) {
  const std::string_view first = take_while(text, is_digit);
  digits += first;
  const auto starts_group = [&](std::string_view mark) {
    return mark.front() != decimal && text.starts_with(mark) && text.size() > mark.size() &&
           is_digit(text[mark.size()]);
  };
  const auto* const mark = std::ranges::find_if(thousands_marks, starts_group);
  if (mark == thousands_marks.end()) return true;
  if (first.empty() || first.size() > 3 || first.front() == '0') return false;
  std::size_t group = 0;
  while (starts_group(*mark)) {
    text.remove_prefix(mark->size());
    const std::string_view next = take_while(text, is_digit);
    group = next.size();
    if (group != 3 && (group != 2 || *mark != "," || first.size() > 2)) return false;
    digits += next;
  }
  return group == 3;
}

std::optional<double> take_magnitude(std::string_view& text, char decimal) {
  std::string plain;
  const std::size_t length = text.size();
  if (!take_whole_part(text, decimal, plain)) return std::nullopt;
  // Thousands marks and an exponent never go together, so 1.234e-5 shows a decimal point.
  const bool is_grouped = length - text.size() > plain.size();
  if (take(text, {&decimal, 1})) plain.append(".").append(take_while(text, is_digit));
  if (std::string_view rest = text; !is_grouped && (take(rest, "e") || take(rest, "E"))) {
    const int sign = take_sign(rest);
    if (const std::string_view power = take_while(rest, is_digit); !power.empty()) {
      plain.append(sign < 0 ? "e-" : "e").append(power);
      text = rest;
    }
  }
  return plain_number(plain);
}

}  // namespace

std::optional<double> parse_number(std::string_view text) {
  if (text.empty() || is_letter(text.front())) return std::nullopt;
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || end != text.data() + text.size() || !std::isfinite(number))
    return std::nullopt;
  return number + 0.0;  // No negative zero.
}

std::optional<Amount> read_amount(std::string_view text, char decimal) {
  if (std::ranges::none_of(text, is_digit)) return std::nullopt;
  int sign = take_sign(text);
  std::string_view unit = take_unit(text);
  if (sign == 0 && text.starts_with('(') && text.ends_with(')')) {
    text = text.substr(1, text.size() - 2);
    sign = -1;
    if (unit.empty()) unit = take_unit(text);
  }
  if (sign == 0) sign = take_sign(text);
  const std::string_view start = text;
  const std::optional<double> magnitude = take_magnitude(text, decimal);
  // A ledger's minus follows the number; but 2- or 40- may be a grade or an open range.
  const bool is_whole = all_digits(start.substr(0, start.size() - text.size()));
  if (sign == 0 && !is_whole && take(text, "-")) sign = -1;
  text = trimmed(text);
  if (unit.empty()) unit = take_unit(text);
  if (!magnitude || !text.empty()) return std::nullopt;
  return Amount{sign < 0 ? 0 - *magnitude : *magnitude, unit};
}

std::optional<std::array<double, 2>> symbol_ends(std::string_view text) {
  const std::size_t dots = text.find("..");
  if (dots == std::string_view::npos) return std::nullopt;
  const std::optional<double> low = plain_number(text.substr(0, dots));
  const std::optional<double> high = plain_number(text.substr(dots + 2));
  if (!low || !high) return std::nullopt;
  return std::array{*low, *high};
}

}  // namespace aq
