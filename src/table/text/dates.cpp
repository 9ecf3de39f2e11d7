#include "aq/table/dates.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <ctime>

#include "aq/core/format.hpp"
#include "table/text/characters.hpp"
#include "table/text/dates.hpp"

namespace aq {
namespace {

using namespace std::string_view_literals;
namespace chrono = std::chrono;

constexpr double day_seconds = 86400;
/// 0000-01-01 and 10000-01-01.
constexpr double earliest = -62'167'219'200;
constexpr double too_late = 253'402'300'800;

constexpr std::array months = {"january"sv,   "february"sv, "march"sv,    "april"sv,
                               "may"sv,       "june"sv,     "july"sv,     "august"sv,
                               "september"sv, "october"sv,  "november"sv, "december"sv};
constexpr std::array weekdays = {"monday"sv, "tuesday"sv,  "wednesday"sv, "thursday"sv,
                                 "friday"sv, "saturday"sv, "sunday"sv};

/// The place, from 1, of the name that `word` spells or abbreviates; else 0.
template <class Names>
int place_among(const Names& names, std::string_view word) {
  const auto found = std::ranges::find_if(names, [word](std::string_view name) {
    return word.size() >= 3 && spells(word, name.substr(0, word.size()));
  });
  return found == names.end() ? 0 : static_cast<int>(found - names.begin()) + 1;
}

bool take_word(std::string_view& text, std::string_view lower) {
  if (!spells(text.substr(0, lower.size()), lower)) return false;
  text.remove_prefix(lower.size());
  return true;
}

/// A number, or a month's name, which has no digits.
struct Part {
  int value = 0;
  std::size_t digits = 0;
};

Part take_number(std::string_view& text, std::size_t most_digits) {
  Part part;
  for (; part.digits < most_digits && !text.empty() && is_digit(text.front()); ++part.digits) {
    part.value = part.value * 10 + (text.front() - '0');
    text.remove_prefix(1);
  }
  return part;
}

std::optional<Part> take_part(std::string_view& text) {
  const Part number = take_number(text, 4);
  if (number.digits == 0) {
    const int month = place_among(months, take_while(text, is_letter));
    return month == 0 ? std::nullopt : std::optional(Part{month, 0});
  }
  for (const std::string_view suffix : {"st", "nd", "rd", "th"}) take_word(text, suffix);
  return number;
}

std::optional<double> midnight(int year, int month, int day) {
  if (year < 0 || year > 9999 || month > 12 || day > 31) return std::nullopt;
  const auto date = chrono::year(year) / month / day;
  if (!date.ok()) return std::nullopt;
  return static_cast<double>(chrono::sys_days(date).time_since_epoch().count()) * day_seconds;
}

std::optional<double> midnight(Part year, Part month, Part day, int first_year) {
  if (year.digits == 2) year.value = in_century(year.value, first_year);
  const bool is_well_formed = (year.digits == 2 || year.digits == 4) && month.digits <= 2 &&
                              day.digits >= 1 && day.digits <= 2;
  return is_well_formed ? midnight(year.value, month.value, day.value) : std::nullopt;
}

std::optional<double> take_day(std::string_view& text, DateOrder order, int first_year) {
  const auto is_gap = [](char c) { return " ,-./"sv.find(c) != std::string_view::npos; };
  if (std::string_view rest = text; place_among(weekdays, take_while(rest, is_letter)) != 0) {
    take_while(rest, is_gap);
    text = rest;
  }
  std::array<Part, 3> parts;
  std::array<std::string_view, 3> gaps;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (i > 0) gaps[i] = take_while(text, is_gap);
    const std::optional<Part> part = take_part(text);
    if (!part) return std::nullopt;
    parts[i] = *part;
  }
  const auto [first, second, third] = parts;
  if (first.digits == 0) return midnight(third, first, second, first_year);
  const bool is_year_first = first.digits == 4 || order == DateOrder::year_first;
  if (second.digits > 0) {
    if (gaps[1] != gaps[2] || gaps[1].empty() || gaps[1].front() == ' ' || gaps[1].front() == ',') {
      return std::nullopt;
    }
    // Without a full year, 1.2.10 is a version and 3-5-10 a score.
    const bool is_padded = first.digits == 2 && second.digits == 2;
    if (first.digits < 4 && third.digits < 4 && gaps[1] != "/" && !is_padded) return std::nullopt;
    if (!is_year_first && order == DateOrder::month_first)
      return midnight(third, first, second, first_year);
  }
  return is_year_first ? midnight(first, second, third, first_year)
                       : midnight(third, second, first, first_year);
}

/// What to add to a time in this zone to get UTC.
std::optional<int> take_zone(std::string_view& text) {
  take_while(text, is_space);
  for (const std::string_view name : {"z", "utc", "gmt"}) take_word(text, name);
  const bool is_east = take(text, "+");
  if (!is_east && !take(text, "-")) return 0;
  const Part hours = take_number(text, 2);
  take(text, ":");
  const Part minutes = take_number(text, 2);
  if (hours.digits == 0 || hours.value > 14 || minutes.value > 59) return std::nullopt;
  return (hours.value * 3600 + minutes.value * 60) * (is_east ? -1 : 1);
}

/// From the digits of a fraction of a second; finer ones are dropped.
int take_milliseconds(std::string_view& text) {
  Part fraction = take_number(text, 3);
  take_while(text, is_digit);
  for (; fraction.digits < 3; ++fraction.digits) fraction.value *= 10;
  return fraction.value;
}

/// Milliseconds since midnight.
std::optional<double> take_time(std::string_view& text) {
  take(text, ",");
  take(text, " at");
  if (take_while(text, is_space).empty() && !take(text, "T")) return std::nullopt;
  Part hours = take_number(text, 2);
  if (hours.digits == 0 || !take(text, ":")) return std::nullopt;
  const Part minutes = take_number(text, 2);
  const Part seconds = take(text, ":") ? take_number(text, 2) : Part{0, 2};
  const int milliseconds = take(text, ".") || take(text, ",") ? take_milliseconds(text) : 0;
  if (!take(text, "\u202f")) take_while(text, is_space);
  if (const bool is_afternoon = take_word(text, "pm"); is_afternoon || take_word(text, "am")) {
    if (hours.value > 12) return std::nullopt;
    hours.value = hours.value % 12 + (is_afternoon ? 12 : 0);
  }
  const std::optional<int> zone = take_zone(text);
  if (!zone || hours.value > 23 || minutes.digits != 2 || minutes.value > 59 ||
      seconds.digits != 2 || seconds.value > 59) {
    return std::nullopt;
  }
  return (hours.value * 3600 + minutes.value * 60 + seconds.value + *zone) * 1e3 + milliseconds;
}

std::optional<double> in_range(double seconds) {
  return seconds >= earliest && seconds < too_late ? std::optional(seconds) : std::nullopt;
}

}  // namespace

std::optional<double> read_date(std::string_view text, DateOrder order, int first_year) {
  const std::optional<double> day = take_day(text, order, first_year);
  take(text, ".");
  if (!day || text.empty()) return day;
  const std::optional<double> time = take_time(text);
  if (!time || !text.empty()) return std::nullopt;
  return in_range((*day * 1e3 + *time) / 1e3);
}

std::optional<double> read_date(std::string_view text, const std::string& pattern, int first_year) {
  const std::string terminated(text);
  std::tm time{};
  time.tm_year = 70;
  time.tm_mday = 1;
  const std::size_t cut = std::min(pattern.find("%f"), pattern.size());
  const char* end = strptime(terminated.c_str(), pattern.substr(0, cut).c_str(), &time);
  int milliseconds = 0;
  if (end != nullptr && cut < pattern.size()) {
    std::string_view rest = end;
    milliseconds = take_milliseconds(rest);
    end = strptime(terminated.c_str() + (text.size() - rest.size()), &pattern[cut + 2], &time);
  }
  if (end != terminated.c_str() + text.size()) return std::nullopt;
  // strptime takes 123456 for %Y%m%d: without separators, each field must have its full width.
  if (std::array<char, 32> full;
      all_digits(text) &&
      std::strftime(full.data(), full.size(), pattern.c_str(), &time) != text.size()) {
    return std::nullopt;
  }
  int year = time.tm_year + 1900;
  if (pattern.contains("%y")) year = in_century(year, first_year);
  const std::optional<double> day = midnight(year, time.tm_mon + 1, time.tm_mday);
  if (!day) return std::nullopt;
  const long seconds = time.tm_hour * 3600 + time.tm_min * 60 + time.tm_sec - time.tm_gmtoff;
  return in_range(((*day + static_cast<double>(seconds)) * 1e3 + milliseconds) / 1e3);
}

int year_of(double seconds) {
  const chrono::days days(
      std::lround(std::floor(std::clamp(seconds, earliest, too_late - 1) / day_seconds)));
  return static_cast<int>(chrono::year_month_day(chrono::sys_days(days)).year());
}

int in_century(int year, int first_year) {
  return first_year + ((year - first_year) % 100 + 100) % 100;
}

bool is_date_format(std::string_view format) {
  return format.find('%') != std::string_view::npos || spells(format, "dmy") ||
         spells(format, "mdy") || spells(format, "ymd");
}

std::optional<double> parse_date(std::string_view text) {
  const std::optional<double> date = read_date(text, DateOrder::day_first);
  const std::optional<double> other = read_date(text, DateOrder::month_first);
  if (date && other && date != other) return std::nullopt;
  return date ? date : other;
}

double to_the_millisecond(double seconds) {
  if (std::isinf(seconds)) return seconds;
  // Finer fractions are dropped, as from text; a few microseconds may be the double's own error.
  return std::floor(std::clamp(seconds, earliest, too_late - 1e-3) * 1e3 + 0.03) / 1e3;
}

std::string format_date(double seconds) {
  using Moment = chrono::sys_time<chrono::milliseconds>;
  const Moment moment(
      chrono::milliseconds(std::llround(std::clamp(seconds, earliest, too_late - 1e-3) * 1e3)));
  const auto day = chrono::floor<chrono::days>(moment);
  const chrono::year_month_day date(day);
  const chrono::hh_mm_ss time(moment - day);
  std::string text =
      aq::format("{:04}-{:02}-{:02}", static_cast<int>(date.year()),
                 static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
  if (moment == day) return text;
  text += aq::format("T{:02}:{:02}:{:02}", time.hours().count(), time.minutes().count(),
                     time.seconds().count());
  const auto fraction = time.subseconds().count();
  return fraction == 0 ? text : text + aq::format(".{:03}", fraction);
}

}  // namespace aq
