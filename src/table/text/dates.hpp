#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace aq {

enum class DateOrder : std::uint8_t { day_first, month_first, year_first };

/// Seconds since 1970. `order` matters only where the month is a number and the date does not start
/// with a four-digit year.
std::optional<double> read_date(std::string_view text, DateOrder order);

/// The same by a strptime pattern, which must take up the whole text.
std::optional<double> read_date(std::string_view text, const std::string& pattern);

/// Whether `--date-format` takes it.
bool is_date_format(std::string_view format);

}  // namespace aq
