#include "table/conversion/quantities.hpp"

#include <algorithm>
#include <cmath>

#include "aq/core/format.hpp"
#include "aq/table/dates.hpp"
#include "table/text/characters.hpp"
#include "table/text/dates.hpp"

namespace aq {

bool Assumptions::add(std::string_view text) {
  if (std::ranges::find(texts_, text) != texts_.end()) return false;
  texts_.push_back(text);
  return true;
}

bool QuantityReader::observe(std::string_view text) {
  std::string_view digits = text;
  take(digits, "-");
  if (type_ == Type::number && all_digits(digits) && digits.size() < 20) {
    has_small_integers_ |= digits.size() <= 3;
    return true;
  }
  const Readings readings = conventions_->readings(text, type_, first_year_);
  const Convention needed = needed_by(readings);
  if (!has_convention() && needed != Convention::unknown) convention_ = needed;
  return readings[0] || readings[1];
}

std::optional<Cell> QuantityReader::read(std::string_view text) {
  const MissingMarks& marks = conventions_->marks();
  if (const std::optional<Missing> kind = marks.kind_of(text)) return Cell::of_missing(*kind);
  if (const auto number = is_plain(text) ? plain_number(text) : std::nullopt) {
    return Cell::of_number(*number);
  }
  if (const Readings readings = conventions_->readings(text, type_, first_year_);
      readings[0] || readings[1]) {
    return Cell::of_number(choose(text, readings));
  }
  if (type_ == Type::date && text.size() == 8) {
    if (const auto date = read_date(text, "%Y%m%d")) return Cell::of_number(*date);
  }
  if (const std::optional<double> infinity = infinity_in(text)) return Cell::of_number(*infinity);
  if (!is_no_number(text)) return std::nullopt;
  if (!is_na_word(text)) {
    assumptions_.add(
        "among numbers and dates, dashes and words such as 'none' are read as missing");
  }
  return Cell::of_missing(marks.meaning());
}

double QuantityReader::choose(std::string_view text, const Readings& readings) {
  const Convention needed = needed_by(readings);
  if (!has_convention()) {
    const bool is_open = readings[0] && readings[1] && needed == Convention::both;
    convention_ =
        is_open ? settle_doubt(readings[0].value().value, readings[1].value().value) : needed;
  }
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
  if (needed != Convention::unknown && !is_settled(conventions_->about(type_).given)) {
    note_convention(text);
  }
  return amount->value;
}

/// Where the column's own cells do not decide, the rest of the file and the training table do,
/// unless they disagree. Failing both, 1.234 is a decimal; but not beside the likes of 950 in a
/// file that may well come from the other convention.
Convention QuantityReader::settle_doubt(double first, double second) {
  const Convention trained = conventions_->about(type_).trained;
  const Convention shown = conventions_->shown(type_);
  if (is_settled(trained) && (shown == trained || !is_settled(shown))) return trained;
  if (is_settled(shown) && !is_settled(trained)) return shown;
  if (type_ == Type::date) {
    throw Misread(aq::format("could be {} or {}: use --date-format {} or --date-format mdy",
                             format_date(first), format_date(second),
                             conventions_->is_year_first() ? "ymd" : "dmy"));
  }
  const bool may_be_point = std::abs(first) < std::abs(second) && !is_settled(trained);
  if (may_be_point && !conventions_->may_have_decimal_commas()) return Convention::first;
  if (may_be_point && !has_small_integers_ && shown == Convention::unknown) {
    assumptions_.add(
        "points in numbers such as 1.234 are read as decimal marks (--decimal overrides)");
    return Convention::first;
  }
  throw Misread(
      aq::format("could be {} or {}: use --decimal . or --decimal , to say which", first, second));
}

void QuantityReader::check_unit(const Amount& amount) {
  if (amount.value == 0 && amount.unit.empty()) return;
  if (!unit_) {
    unit_ = amount.unit;
    is_bare_ = type_ == Type::number && amount.unit.empty();
    if (amount.unit == "%") assumptions_.add("per cent signs are dropped, so 12% is 12");
  }
  if (*unit_ == amount.unit) return;
  throw Misread(aq::format("is not in the unit of the cells above it ({}): write them all alike",
                           unit_->empty() ? "none" : cited(*unit_)));
}

void QuantityReader::note_convention(std::string_view text) {
  const bool is_second = convention_ == Convention::second;
  if (type_ == Type::number && is_second) {
    assumptions_.add("commas in numbers are read as decimal marks (--decimal overrides)");
  } else if (type_ == Type::number) {
    if (text.find(',') == std::string_view::npos) return;
    assumptions_.add("commas in numbers are read as thousands marks (--decimal overrides)");
  } else if (convention_ == conventions_->about(type_).trained) {
    assumptions_.add("dates are read by the rule file's date-format (--date-format overrides)");
  } else {
    assumptions_.add(is_second ? "dates are read with the month first (--date-format overrides)"
                               : "dates are read with the day first (--date-format overrides)");
  }
}

}  // namespace aq
