#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "aq/table/schema.hpp"

namespace aq {

enum class DateOrder : std::uint8_t { day_first, month_first, year_first };

/// Seconds since 1970. `order` matters only where the month is a number and the date does not start
/// with a four-digit year. A two-digit year is one of the hundred from `first_year` on.
std::optional<double> read_date(std::string_view text, DateOrder order,
                                int first_year = usual_first_year);

/// The same by a strptime pattern, which must take up the whole text. `%f` is the digits of a
/// fraction of a second.
std::optional<double> read_date(std::string_view text, const std::string& pattern,
                                int first_year = usual_first_year);

int year_of(double seconds);

/// The year from `first_year` on that has the last two digits of `year`.
int in_century(int year, int first_year);

/// Where two-digit years start for want of other evidence: 80 years before 2027, as Java has it.
inline constexpr int recent_first_year = 1947;

/// Whether `--date-format` takes it.
bool is_date_format(std::string_view format);

}  // namespace aq
