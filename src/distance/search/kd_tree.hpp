#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "distance/kernel.hpp"
#include "distance/search/rare_values.hpp"

namespace aq {

/// A k-d tree with large leaves, each a run of whole blocks, and a bounding box for every node.
struct KdTree {
  static constexpr std::size_t leaf_size = 128;

  struct Node {
    /// A leaf's points are the slots from `first` on.
    std::uint32_t first = 0;
    std::uint32_t count = 0;
    /// The left child follows its parent. 0 for a leaf.
    std::uint32_t right = 0;
    std::uint32_t axis = 0;
    /// Points below it go left. Where it is infinite, only those that lack the axis go right.
    float cut = 0;
    /// Whether one of a leaf's points lacks an attribute that has weight.
    bool has_gaps = false;

    bool is_leaf() const { return right == 0; }
  };

  /// Holds the `chosen` of `points`.
  KdTree(const Metric& metric, const Points& points, std::vector<std::uint32_t> chosen);

  /// The leaf where a point would be.
  std::uint32_t home(const Points& queries, std::size_t query) const;

  /// The boxes leave these values out: a query must look up its own here.
  RareValues rare;
  std::vector<Node> nodes;
  std::vector<Box> boxes;
  /// Each slot's point. A leaf repeats its last point to fill a pair of blocks.
  std::vector<std::uint32_t> point_in;
  Points slots;

 private:
  void bound_nodes(const Metric& metric);
};

}  // namespace aq
