#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "aq/core/random.hpp"
#include "aq/distance/neighbours.hpp"
#include "cluster/space/fitness.hpp"
#include "cluster/space/targets.hpp"

// The rows being clustered, and the distances between them. Here a Row is a point's number.

namespace aq {

class Space {
 public:
  /// The full matrix of this many points takes 100 MB.
  static constexpr std::size_t most_stored = 5000;
  /// The distances to candidates that are kept where there is no full matrix: 400 MB.
  static constexpr std::size_t most_remembered = 100'000'000;
  static constexpr std::size_t listed_neighbours = 64;

  /// It refers to its first three arguments. `seed` draws the candidates, if they are a sample.
  Space(const Metric& metric, const Points& points, std::span<const Code> classes, double beta,
        std::size_t most_candidates, std::uint64_t seed);
  Space(const Space&) = delete;
  Space& operator=(const Space&) = delete;

  /// Keeps all distances from now on, unless the points are too many or the candidates a sample.
  void store_distances();
  /// From a point to all; null unless they are stored.
  const float* stored(Row point) const {
    return matrix_.empty() ? nullptr : &matrix_[point * size()];
  }

  /// Lists each point's nearest others, from the stored distances if there are any.
  void list_neighbours();
  /// In the order of `nearer`; empty unless they are listed.
  std::span<const Neighbour> neighbours(Row point) const { return neighbours_[point]; }

  /// Divides the candidates into slabs that fit the cache, and has as many slabs remember their
  /// distances as `remembered` allows. With stored distances, the slabs hold every point.
  void make_slabs(std::size_t remembered);
  const std::vector<Targets>& slabs() const { return slabs_; }

  const Metric& metric() const { return metric_; }
  const Points& points() const { return points_; }
  std::size_t size() const { return points_.size(); }
  std::span<const Code> classes() const { return classes_; }
  Code class_of(Row point) const { return classes_[point]; }
  /// By class code, some of which may have no point.
  const std::vector<std::size_t>& class_sizes() const { return class_sizes_; }
  std::size_t class_codes() const { return class_sizes_.size(); }
  /// The points, with those of a class side by side.
  const RowList& by_class() const { return by_class_; }
  const Fitness& fitness() const { return fitness_; }

  /// The points that a search may choose as representatives, ascending. No two are equal.
  const RowList& candidates() const { return candidates_; }
  bool sampled() const { return sampled_; }
  /// Whether the medoid of these points is a candidate.
  bool offers_medoid(RowSpan members) const;
  /// Of the points equal to this one, the one that stands for all.
  Row first_twin(Row point) const { return first_twins_[point]; }

  /// `count` different candidates, or all if they are fewer.
  RowList draw_candidates(std::size_t count, Random& random) const;

  /// The member with the least total distance to the others, or its first twin. Where the
  /// candidates are a sample, only they are tried, if any is a member. `members` is ascending.
  Row medoid(const RowList& members) const;

 private:
  bool is_candidate(Row point) const;

  const Metric& metric_;
  const Points& points_;
  std::span<const Code> classes_;
  std::vector<std::size_t> class_sizes_;
  Fitness fitness_;
  RowList by_class_;
  RowList first_twins_;
  RowList candidates_;
  bool sampled_ = false;
  AlignedVector<float> matrix_;
  NeighbourLists neighbours_;
  std::vector<Targets> slabs_;
};

/// The distances from one point to every point.
class DistancesFrom {
 public:
  DistancesFrom(const Space& space, Row point);
  DistancesFrom(const DistancesFrom&) = delete;
  DistancesFrom& operator=(const DistancesFrom&) = delete;

  Row point() const { return point_; }
  const float* data() const { return distances_; }
  float operator[](Row other) const { return distances_[other]; }

 private:
  Row point_;
  AlignedVector<float> computed_;
  const float* distances_;
};

}  // namespace aq
