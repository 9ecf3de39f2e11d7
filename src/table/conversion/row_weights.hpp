#pragma once

#include <string_view>

namespace aq {

inline constexpr double heaviest_row = 1e15;

inline bool is_row_weight(double number) { return number >= 0 && number <= heaviest_row; }

/// Follows the place and text of a cell that is not one.
inline constexpr std::string_view not_a_row_weight =
    "is not from 0 to 1e15, as a row's weight must be: correct it";

}  // namespace aq
