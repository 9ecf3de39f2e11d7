#pragma once

#include <cstddef>
#include <functional>
#include <span>

#include "aq/core/monitor.hpp"
#include "aq/distance/neighbours.hpp"
#include "distance/search/kd_tree.hpp"
#include "distance/search/shortlist.hpp"
#include "distance/search/sketch.hpp"
#include "distance/search/twins.hpp"

namespace aq {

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

  /// The same for the `points` that it was made from. Where the tree rules out little, each pair
  /// is compared once, not twice.
  void search_own(const Points& points, std::size_t k, const Visit& visit,
                  const Monitor& monitor = {}) const;

  const Metric& metric() const { return metric_; }
  const Twins& twins() const { return twins_; }

 private:
  class Batch;
  class Tournament;

  /// Calls `use(slot, distance)` for the points of a leaf that Sketch::screen lets through.
  template <class Use>
  void scan(const Points& queries, const Sketch::Probes& probes, std::size_t query, float radius,
            const KdTree::Node& leaf, std::span<const std::int32_t> limits, const Use& use) const;
  void admit(Shortlist& list, float distance, std::uint32_t point, std::size_t k,
             float& radius) const;
  /// The share of all pairs that the tree leaves to be compared, by a sample.
  double unpruned_share(std::size_t k) const;

  Metric metric_;
  Twins twins_;
  KdTree tree_;
  Sketch sketch_;
};

}  // namespace aq
