#pragma once

#include <string_view>

namespace aq {

/// The chapter's way to write `not`.
inline constexpr std::string_view lers_negation_sign = "¬";

/// The first and last lines of a LERS file that we write, by which one that was cut short is known.
inline constexpr std::string_view lers_count_comment = "! Rules in this file: ";
inline constexpr std::string_view lers_end_comment = "! End of the rules";

}  // namespace aq
