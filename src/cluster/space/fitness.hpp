#pragma once

#include <cmath>
#include <cstddef>

namespace aq {

/// What a supervised clustering minimises: q = impurity + beta x penalty.
struct Fitness {
  std::size_t rows = 0;
  std::size_t classes = 0;
  double beta = 0;

  /// `minority` counts the rows outside their cluster's majority class.
  double impurity(std::size_t minority) const {
    return static_cast<double>(minority) / static_cast<double>(rows);
  }
  double penalty(std::size_t clusters) const {
    if (clusters <= classes) return 0;
    return std::sqrt(static_cast<double>(clusters - classes) / static_cast<double>(rows));
  }
  double q(std::size_t minority, std::size_t clusters) const {
    return impurity(minority) + beta * penalty(clusters);
  }
};

}  // namespace aq
