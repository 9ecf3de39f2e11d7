#include "aq/cluster/kmeans.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "aq/core/parallel.hpp"
#include "aq/core/random.hpp"
#include "aq/distance/neighbours.hpp"

namespace aq {
namespace {

constexpr float missing = std::numeric_limits<float>::quiet_NaN();

/// k-means++: each next centroid is drawn by its squared distance from the earlier ones.
Points spread_centroids(const Metric& metric, const Points& points, const KMeansOptions& options) {
  Random random(options.seed);
  std::vector<std::uint32_t> chosen{static_cast<std::uint32_t>(random.below(points.size()))};
  std::vector<float> least(points.size(), std::numeric_limits<float>::infinity());
  std::vector<float> distances(points.size());
  std::vector<double> running(points.size());
  while (chosen.size() < options.clusters) {
    metric.distances(points, chosen.back(), points, distances);
    distances[chosen.back()] = 0;
    double total = 0;
    for (std::size_t i = 0; i < points.size(); ++i) {
      least[i] = std::min(least[i], distances[i]);
      running[i] = total += static_cast<double>(least[i]) * least[i];
    }
    if (total == 0) break;
    chosen.push_back(std::ranges::upper_bound(running, random.unit() * total) - running.begin());
  }
  return points.select(chosen);
}

/// Gives each point to its nearest centroid, and drops the centroids that get none.
KMeans assign(const Metric& metric, const Points& points, const Points& centroids) {
  const NeighbourLists lists = nearest(metric, centroids, points, 1);
  std::vector<std::uint32_t> number(centroids.size());
  for (const Neighbour centroid : lists.all) number[centroid.point] = 1;
  std::vector<std::uint32_t> used;
  for (std::uint32_t c = 0; c < centroids.size(); ++c) {
    if (number[c] == 0) continue;
    number[c] = used.size();
    used.push_back(c);
  }
  KMeans result{centroids.select(used), std::vector<std::uint32_t>(points.size()),
                std::vector<float>(points.size())};
  for (std::size_t i = 0; i < points.size(); ++i) {
    result.cluster_of[i] = number[lists.all[i].point];
    result.distances[i] = lists.all[i].distance;
  }
  return result;
}

/// Works out the centres of clusters, one at a time.
class Centre {
 public:
  Centre(const Metric& metric, const Points& points) : points_(points) {
    for (std::uint32_t axis = 0; axis < points.dimensions(); ++axis) {
      if (metric.is_nominal(axis)) {
        nominal_.emplace_back(axis, counts_.size());
        counts_.resize(counts_.size() + metric.value_count(axis));
      } else {
        numeric_.push_back(axis);
      }
    }
  }

  /// Missing where no member is known. Of equally common values, the first to get there wins.
  std::vector<float> of(RowSpan members) {
    std::vector<float> centre(points_.dimensions(), missing);
    std::vector<double> sums(centre.size());
    std::vector<std::uint32_t> unknown(centre.size());
    std::vector<std::uint32_t> most(centre.size());
    for (const Row member : members) {
      const float* point = points_.origin(member);
      for (const std::uint32_t axis : numeric_) {
        const float x = point[axis * Points::block_size];
        if (std::isnan(x)) {
          ++unknown[axis];
        } else {
          sums[axis] += x;
        }
      }
      for (const auto& [axis, first] : nominal_) {
        const float value = point[axis * Points::block_size];
        if (!(value >= 0)) continue;
        const std::uint32_t count = ++counts_[first + static_cast<std::uint32_t>(value)];
        if (count > most[axis]) centre[axis] = value;
        most[axis] = std::max(most[axis], count);
      }
    }
    for (const std::uint32_t axis : numeric_) {
      const std::size_t known = members.size() - unknown[axis];
      if (known > 0) centre[axis] = static_cast<float>(sums[axis] / static_cast<double>(known));
    }
    std::ranges::fill(counts_, 0);
    return centre;
  }

 private:
  const Points& points_;
  std::vector<std::uint32_t> numeric_;
  /// Each nominal axis, and where its values start in `counts_`.
  std::vector<std::pair<std::uint32_t, std::size_t>> nominal_;
  std::vector<std::uint32_t> counts_;
};

}  // namespace

std::vector<RowList> KMeans::members() const {
  std::vector<RowList> lists(centroids.size());
  for (Row point = 0; point < cluster_of.size(); ++point) lists[cluster_of[point]].push_back(point);
  return lists;
}

Points centres(const Metric& metric, const Points& points, std::span<const RowList> clusters) {
  constexpr std::size_t run = 4;
  std::vector<std::vector<float>> found(clusters.size());
  parallel_for((clusters.size() + run - 1) / run,
               [&](std::size_t number) {
                 Centre centre(metric, points);
                 for (std::size_t c = number * run;
                      c < std::min(clusters.size(), (number + 1) * run); ++c) {
                   found[c] = centre.of(clusters[c]);
                 }
               },
               points.size() * points.dimensions() > 400'000);
  Points result(clusters.size(), points.dimensions());
  for (std::size_t c = 0; c < found.size(); ++c) {
    for (std::size_t axis = 0; axis < found[c].size(); ++axis) result.set(c, axis, found[c][axis]);
  }
  return result;
}

KMeans kmeans_from(const Metric& metric, const Points& points, const Points& centroids,
                   std::size_t rounds) {
  KMeans current = assign(metric, points, centroids);
  for (std::size_t round = 0; round < rounds; ++round) {
    KMeans next = assign(metric, points, centres(metric, points, current.members()));
    const bool settled = next.cluster_of == current.cluster_of;
    current = std::move(next);
    if (settled) break;
  }
  return current;
}

KMeans kmeans(const Metric& metric, const Points& points, const KMeansOptions& options) {
  return kmeans_from(metric, points, spread_centroids(metric, points, options), options.rounds);
}

}  // namespace aq
