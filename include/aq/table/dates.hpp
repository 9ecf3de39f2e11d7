#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace aq {

/// Seconds since 1970 of `2024-01-31`, `2024-01-31T09:30:00` and the other spellings that leave no
/// doubt about day and month. A time with an offset is moved to UTC.
std::optional<double> parse_date(std::string_view text);

/// Cut to what a date in a file can state. Infinity stays as it is.
double to_the_millisecond(double seconds);

/// ISO 8601, without the time at midnight. parse_date reads it back exactly if `seconds` is a date
/// that was read, or any other whole number of milliseconds in the years 0 to 9999.
std::string format_date(double seconds);

}  // namespace aq
