#include "table/quantities.hpp"

#include <algorithm>

#include "aq/core/format.hpp"
#include "aq/table/dates.hpp"
#include "table/characters.hpp"
#include "table/date_spellings.hpp"

namespace aq {
namespace {

/// The convention that alone gives a value; `both` if each gives a different one.
Convention needed_by(const Conventions::Readings& readings) {
  const auto& [first, second] = readings;
  if (first && second)
    return first->value == second->value ? Convention::unknown : Convention::both;
  if (first) return Convention::first;
  return second ? Convention::second : Convention::unknown;
}

bool is_settled(Convention convention) {
  return convention == Convention::first || convention == Convention::second;
}

}  // namespace

Conventions::Conventions(const ReadOptions& options, bool may_have_decimal_commas)
    : may_have_decimal_commas_(may_have_decimal_commas) {
  if (options.decimal) given_[0] = *options.decimal == ',' ? Convention::second : Convention::first;
  const std::string& format = options.date_format;
  if (format.find('%') != std::string::npos) {
    date_pattern_ = format;
    const std::size_t month = format.find("%m");
    const std::size_t day = std::min(format.find("%d"), format.find("%e"));
    given_[1] = month < day ? Convention::second : Convention::first;
  } else if (spells(format, "dmy") || spells(format, "mdy") || spells(format, "ymd")) {
    given_[1] = spells(format, "mdy") ? Convention::second : Convention::first;
    is_year_first_ = spells(format, "ymd");
  } else if (!format.empty()) {
    throw UsageError(
        aq::format("--date-format must be dmy, mdy, ymd or a pattern such as %d/%m/%Y, not {}",
                   cited(format)));
  }
}

void Conventions::observe(std::string_view text) {
  if (text.empty() || std::ranges::all_of(text, is_digit)) return;
  if (shown_[0] == Convention::first && plain_number(text)) return;
  for (const Type type : {Type::number, Type::date}) {
    const Convention needed = needed_by(readings(text, type));
    Convention& shown = shown_[type == Type::date ? 1 : 0];
    if (!is_settled(needed) || shown == needed) continue;
    shown = shown == Convention::unknown ? needed : Convention::both;
  }
}

Conventions::Readings Conventions::readings(std::string_view text, Type type) const {
  if (type == Type::number) return {read_amount(text, '.'), read_amount(text, ',')};
  const auto amount = [](std::optional<double> date) {
    return date ? std::optional(Amount{*date}) : std::nullopt;
  };
  if (has_date_pattern()) {
    if (const auto date = amount(read_date(text, date_pattern_))) return {date, date};
  }
  if (std::ranges::none_of(text, is_digit)) return {};
  return {amount(read_date(text, is_year_first_ ? DateOrder::year_first : DateOrder::day_first)),
          amount(read_date(text, DateOrder::month_first))};
}

QuantityReader::QuantityReader(Type type, const Conventions& conventions)
    : type_(type), conventions_(&conventions), convention_(conventions.given(type)) {}

bool QuantityReader::observe(std::string_view text) {
  if (type_ == Type::number && all_digits(text) && plain_number(text)) {
    has_small_integers_ |= text.size() <= 3;
    return true;
  }
  const Conventions::Readings readings = conventions_->readings(text, type_);
  const Convention needed = needed_by(readings);
  if (!is_settled(convention_) && is_settled(needed)) convention_ = needed;
  return readings[0] || readings[1];
}

std::optional<double> QuantityReader::read_with_care(std::string_view text) {
  if (type_ == Type::number && unit_ == "" && text.find('.') == std::string_view::npos) {
    if (const std::optional<double> number = plain_number(text)) return number;
  }
  const Conventions::Readings readings = conventions_->readings(text, type_);
  if (!readings[0] && !readings[1]) return std::nullopt;
  if (!is_settled(convention_)) settle(readings);
  const bool is_second = convention_ == Convention::second;
  const std::optional<Amount>& amount = readings[is_second ? 1 : 0];
  if (!amount && type_ == Type::date) {
    throw Misread(aq::format("is not a date with the {} first: correct it, or check --date-format",
                             is_second ? "month" : "day"));
  }
  if (!amount) {
    throw Misread(aq::format("is not a number with a decimal {}: correct it, or check --decimal",
                             is_second ? "comma" : "point"));
  }
  check_unit(*amount);
  if (type_ == Type::number) {
    has_thousands_marks_ |= text.find(is_second ? '.' : ',') != std::string_view::npos;
    takes_plain_numbers_ = convention_ == Convention::first && unit_ == "";
  }
  return amount->value;
}

/// The column's own cells decide, then the rest of the file. Failing both, 1.234 is a decimal,
/// unless it stands beside the likes of 950 in a file that may well come from the other convention.
void QuantityReader::settle(const Conventions::Readings& readings) {
  convention_ = needed_by(readings);
  if (convention_ != Convention::both) return;
  const auto [first, second] = std::pair(readings[0]->value, readings[1]->value);
  const bool is_point = type_ == Type::number && std::abs(first) < std::abs(second);
  const Convention shown = conventions_->shown(type_);
  const bool is_unremarkable = !has_small_integers_ && shown == Convention::unknown;
  if (is_point && (is_unremarkable || !conventions_->may_have_decimal_commas())) {
    convention_ = Convention::first;
  } else if (is_settled(shown)) {
    convention_ = shown;
  } else if (type_ == Type::date) {
    throw Misread(aq::format("could be {} or {}: use --date-format dmy or --date-format mdy",
                             format_date(first), format_date(second)));
  } else {
    throw Misread(aq::format("could be {} or {}: use --decimal . or --decimal , to say which",
                             first, second));
  }
}

void QuantityReader::check_unit(const Amount& amount) {
  if (amount.value == 0 && amount.unit.empty()) return;
  if (!unit_) unit_ = amount.unit;
  if (*unit_ == amount.unit) return;
  throw Misread(aq::format("is not in the unit of the cells above it ({}): write them all alike",
                           unit_->empty() ? "none" : cited(*unit_)));
}

std::string QuantityReader::assumption() const {
  std::string text = convention_assumed();
  if (unit_ != "%") return text;
  return text.append(text.empty() ? "" : "; ").append("per cent signs are dropped, so 12% is 12");
}

std::string QuantityReader::convention_assumed() const {
  if (is_settled(conventions_->given(type_)) || !is_settled(convention_)) return {};
  const bool is_second = convention_ == Convention::second;
  if (type_ == Type::date) {
    return aq::format("dates are read with the {} first (--date-format overrides)",
                      is_second ? "month" : "day");
  }
  if (is_second) return "commas in numbers are read as decimal marks (--decimal overrides)";
  return has_thousands_marks_
             ? "commas in numbers are read as thousands marks (--decimal overrides)"
             : "";
}

}  // namespace aq
