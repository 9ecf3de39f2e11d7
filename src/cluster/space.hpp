#pragma once

#include <cstddef>
#include <functional>
#include <limits>
#include <memory>
#include <span>
#include <vector>

#include "aq/core/random.hpp"
#include "aq/distance/metric.hpp"
#include "cluster/fitness.hpp"

// The rows being clustered, and the distances between them. Here a Row is a point's number.

namespace aq {

/// A point is nearer to itself than any other can be, even one at distance 0, so a representative
/// is always in its own cluster.
inline constexpr float self_distance = -std::numeric_limits<float>::min();

/// Every run of distances handed out here may be read up to this length, so that vector loops need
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

/// `count` of `points`, ascending, with the classes in proportion and none left out needlessly.
RowList stratified_sample(RowList points, std::span<const Code> classes, std::size_t count,
                          Random& random);

class Space {
 public:
  /// The full matrix of this many points takes 100 MB.
  static constexpr std::size_t most_stored = 5000;

  /// It refers to its first three arguments. `seed` draws the candidates, if they are a sample.
  Space(const Metric& metric, const Points& points, std::span<const Code> classes, double beta,
        std::size_t most_candidates, std::uint64_t seed);

  /// Keeps all distances from now on, unless the points are too many or the candidates a sample.
  void store_distances();
  /// From a point to all; null unless they are stored.
  const float* stored(Row point) const { return matrix_ ? &matrix_[point * size()] : nullptr; }

  const Metric& metric() const { return metric_; }
  const Points& points() const { return points_; }
  std::size_t size() const { return points_.size(); }
  Code class_of(Row point) const { return classes_[point]; }
  /// By class code, some of which may have no point.
  const std::vector<std::size_t>& class_sizes() const { return class_sizes_; }
  std::size_t class_codes() const { return class_sizes_.size(); }
  const Fitness& fitness() const { return fitness_; }

  /// The points that a search may choose as representatives, ascending. No two are equal.
  const RowList& candidates() const { return candidates_; }
  bool sampled() const { return sampled_; }
  /// Of the points equal to this one, the one that stands for all.
  Row first_twin(Row point) const { return first_twins_[point]; }

  /// `count` different candidates, or all if they are fewer.
  RowList draw_candidates(std::size_t count, Random& random) const;

  /// The member with the least total distance to the others, or its first twin. Where the
  /// candidates are a sample, only they are tried, if any is a member. `members` is ascending.
  Row medoid(const RowList& members) const;

 private:
  const Metric& metric_;
  const Points& points_;
  std::span<const Code> classes_;
  std::vector<std::size_t> class_sizes_;
  Fitness fitness_;
  RowList first_twins_;
  RowList candidates_;
  bool sampled_ = false;
  std::unique_ptr<float[]> matrix_;
};

/// The distances from one point to every point.
class DistancesFrom {
 public:
  DistancesFrom(const Space& space, Row point);

  Row point() const { return point_; }
  const float* data() const { return distances_; }
  float operator[](Row other) const { return distances_[other]; }

 private:
  Row point_;
  std::unique_ptr<float[]> computed_;
  const float* distances_;
};

/// Some points, laid out so that the distances to all of them are quick to get.
class Targets {
 public:
  /// Gets a source's index, and its distance to each target.
  using Visitor = std::function<void(std::size_t, const float*)>;

  /// `members` is ascending.
  Targets(const Space& space, RowList members);

  const RowList& members() const { return members_; }
  void visit(RowSpan sources, const Visitor& visitor) const;

 private:
  bool is_whole() const { return members_.size() == space_->size(); }
  void visit_stored(RowSpan sources, const Visitor& visitor) const;
  void visit_computed(RowSpan sources, const Visitor& visitor) const;

  const Space* space_;
  RowList members_;
  Points selected_;
};

/// The points whose distance is at most their radius. `radii` is padded too.
RowList points_within(const float* distances, const float* radii, std::size_t count);

}  // namespace aq
