#pragma once

#include <cstddef>

#include "aq/core/rows.hpp"
#include "aq/distance/aligned_vector.hpp"

namespace aq {

/// Every run of distances in this folder may be read up to this length, so that vector loops need
/// no remainder.
inline constexpr std::size_t lane_count = 16;
constexpr std::size_t padded(std::size_t count) {
  return (count + lane_count - 1) / lane_count * lane_count;
}

/// Calls `step(i)` for each i below `padded(count)`, in the form that compilers turn into vector
/// code at -O2. The steps must be independent.
template <class Step>
[[gnu::always_inline]] inline void for_lanes(std::size_t count, Step step) {
  for (std::size_t first = 0; first < count; first += lane_count) {
#if defined(__clang__)
#pragma clang loop vectorize(assume_safety)
#else
#pragma GCC ivdep
#pragma GCC unroll 4
#endif
    for (std::size_t i = 0; i < lane_count; ++i) step(first + i);
  }
}

/// Room for `count` distances, uninitialised, and their padding.
AlignedVector<float> distance_buffer(std::size_t count);

/// The points whose distance is at most their radius. `radii` is padded too.
RowList points_within(const float* distances, const float* radii, std::size_t count);

}  // namespace aq
