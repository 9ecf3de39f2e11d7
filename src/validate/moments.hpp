#pragma once

#include <numeric>
#include <span>

namespace aq {

inline double sum(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

inline double mean(std::span<const double> values) {
  return sum(values) / static_cast<double>(values.size());
}

/// For two values or more.
inline double sample_variance(std::span<const double> values) {
  const double centre = mean(values);
  double squares = 0;
  for (const double value : values) squares += (value - centre) * (value - centre);
  return squares / static_cast<double>(values.size() - 1);
}

}  // namespace aq
