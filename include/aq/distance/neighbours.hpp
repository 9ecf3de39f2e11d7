#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "aq/distance/metric.hpp"

namespace aq {

struct Neighbour {
  float distance = 0;
  std::uint32_t point = 0;

  bool operator==(const Neighbour&) const = default;
};

/// Where one of several equally distant points must be chosen, the lowest of these wins. It is a
/// fixed shuffle of the point numbers, so a table that is sorted by class favours no class.
constexpr std::uint32_t tie_order(std::uint32_t point) {
  point = (point + 1) * 0x9e3779b1U;
  point = (point ^ (point >> 15U)) * 0x85ebca6bU;
  return point ^ (point >> 13U);
}

constexpr bool nearer(Neighbour a, Neighbour b) {
  return a.distance != b.distance ? a.distance < b.distance
                                  : tie_order(a.point) < tie_order(b.point);
}

/// The same number of neighbours for each query, sorted by `nearer`.
struct NeighbourLists {
  std::size_t length = 0;
  std::vector<Neighbour> all;

  std::span<const Neighbour> operator[](std::size_t query) const {
    return {all.data() + query * length, length};
  }
};

/// The `k` nearest of `points` to each query, or all of them if they are fewer. The search is
/// exact and threaded, and its memory is linear in the points.
NeighbourLists nearest(const Metric& metric, const Points& points, const Points& queries,
                       std::size_t k);

}  // namespace aq
