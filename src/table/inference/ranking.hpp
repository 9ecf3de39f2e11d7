#pragma once

#include <span>
#include <vector>

#include "aq/table/schema.hpp"

namespace aq {

/// Returns the distinct `numbers` in ascending order, and sets each of `ranks` to its number's
/// place among them. NaNs are passed over.
std::vector<double> rank(std::span<const double> numbers, std::span<Code> ranks);

}  // namespace aq
