#pragma once

#include <array>
#include <vector>

#include "aq/distance/metric.hpp"

namespace aq {

/// A place in the plane for each point, such that distances are kept as well as a linear map can:
/// classical multidimensional scaling of a sample of landmarks, from which the others are placed.
std::vector<std::array<double, 2>> project(const Metric& metric, const Points& points);

}  // namespace aq
