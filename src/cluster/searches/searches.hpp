#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>

#include "aq/cluster/clustering.hpp"
#include "cluster/space/space.hpp"

// Each search returns its representatives: distinct points, no two of them twins.

namespace aq {

/// From c + 1 to 2c random candidates, where c is the number of classes.
inline RowList random_start(const Space& space, Random& random) {
  const std::size_t classes = space.fitness().classes;
  return space.draw_candidates(classes + 1 + random.below(classes), random);
}

/// One a class and the root of the points: enough that a minority class has regions of its own.
inline std::size_t many_clusters(const Space& space) {
  return space.fitness().classes + static_cast<std::size_t>(std::sqrt(space.size()));
}

/// Single representative insertion/deletion steepest descent hill climbing with randomised restart.
RowList sridhcr(const Space& space, const ClusterOptions& options, const Monitor& monitor);

/// Supervised partitioning around medoids.
RowList spam(const Space& space, std::size_t clusters, const Monitor& monitor);

/// Top-down splitting.
RowList tds(const Space& space, const Monitor& monitor);

/// Supervised clustering by evolutionary computing.
RowList scec(const Space& space, const ClusterOptions& options, const Monitor& monitor);

/// Agglomerative hierarchical supervised clustering. It holds a full matrix of its own.
RowList ahsc(const Space& space, std::size_t most_clusters, const Monitor& monitor);

/// Medoids such that no single swap lowers the total distance.
RowList pam(const Space& space, std::size_t clusters, std::uint64_t seed, const Monitor& monitor);

}  // namespace aq
