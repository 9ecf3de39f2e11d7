#pragma once

#include <cstddef>
#include <functional>
#include <span>

#include "aq/core/monitor.hpp"
#include "aq/distance/neighbours.hpp"
#include "distance/search/kd_tree.hpp"
#include "distance/search/sketch.hpp"
#include "distance/search/twins.hpp"

namespace aq {

/// Distances within this ratio count as equal: it covers the rounding of their sums.
inline constexpr float tie_ratio = 1 + 0x1p-20F;

/// Exact neighbour search. Boxes rule out branches of the tree, the sketch rules out blocks of a
/// leaf, and what is left is measured.
class NeighbourSearch {
 public:
  /// Gets a query's neighbours in no order; each `point` is the number of a group of twins(). It is
  /// called from several threads at once, and may reorder them.
  using Visit = std::function<void(std::size_t query, std::span<Neighbour> groups)>;

  NeighbourSearch(Metric metric, const Points& points);

  /// Finds the groups that hold each query's `k` nearest points, and all that tie with the last.
  void search(const Points& queries, std::size_t k, const Visit& visit,
              const Monitor& monitor = {}) const;

  const Metric& metric() const { return metric_; }
  const Twins& twins() const { return twins_; }

 private:
  class Batch;

  Metric metric_;
  Twins twins_;
  KdTree tree_;
  Sketch sketch_;
};

}  // namespace aq
