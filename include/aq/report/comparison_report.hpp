#pragma once

#include <string>

#include "aq/validate/comparison.hpp"

namespace aq {

/// A difference is called real where its adjusted p-value is below this.
inline constexpr double significance_level = 0.05;

std::string comparison_text(const Comparison& comparison);
/// A row for each test or, for one run alone, for each table.
std::string comparison_csv(const Comparison& comparison);
std::string comparison_json(const Comparison& comparison);

}  // namespace aq
