#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "aq/distance/metric.hpp"

namespace aq {

struct KMeansOptions {
  std::size_t clusters = 2;
  /// It stops sooner when no point moves.
  std::size_t rounds = 30;
  std::uint64_t seed = 1;
};

/// Every point is in the cluster of its nearest centroid, and no cluster is empty.
struct KMeans {
  /// The mean of each number and ordinal rank, and the commonest nominal value.
  Points centroids;
  std::vector<std::uint32_t> cluster_of;
  /// From each point to its centroid.
  std::vector<float> distances;

  /// Each cluster's points.
  std::vector<RowList> members() const;
};

/// Lloyd's algorithm from a k-means++ start, on at least one point. There are fewer clusters than
/// asked for where the points do not fill them.
KMeans kmeans(const Metric& metric, const Points& points, const KMeansOptions& options);

/// Goes on from given centroids. With no rounds it only assigns the points to them.
KMeans kmeans_from(const Metric& metric, const Points& points, const Points& centroids,
                   std::size_t rounds);

}  // namespace aq
