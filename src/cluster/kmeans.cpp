#include "aq/cluster/kmeans.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <numeric>

#include "aq/core/random.hpp"
#include "aq/distance/neighbours.hpp"
#include "distance/runs.hpp"

namespace aq {
namespace {

constexpr float missing = std::numeric_limits<float>::quiet_NaN();

/// Passes over the points are split into runs of this many.
constexpr std::size_t run = 2048;

bool is_large(const Points& points) { return points.size() > 4 * run; }

/// k-means++: each next centroid is drawn by its squared distance from the earlier ones.
Points spread_centroids(const Metric& metric, const Points& points, const KMeansOptions& options) {
  Random random(options.seed);
  std::vector<std::uint32_t> chosen{static_cast<std::uint32_t>(random.below(points.size()))};
  std::vector<float> least(points.size(), std::numeric_limits<float>::infinity());
  std::vector<float> distances(points.size());
  const auto chance = [&](std::size_t i) { return static_cast<double>(least[i]) * least[i]; };
  // The chances of all the points before each run.
  std::vector<double> before((points.size() + run - 1) / run + 1);
  while (chosen.size() < options.clusters) {
    metric.distances(points, chosen.back(), points, distances);
    distances[chosen.back()] = 0;
    parallel_runs(points.size(), run, is_large(points), [&](std::size_t first, std::size_t end) {
      double total = 0;
      for (std::size_t i = first; i < end; ++i) {
        least[i] = std::min(least[i], distances[i]);
        total += chance(i);
      }
      before[first / run + 1] = total;
    });
    std::partial_sum(before.begin(), before.end(), before.begin());
    if (before.back() == 0) break;

    const double drawn = random.unit() * before.back();
    std::size_t point = (std::ranges::upper_bound(before, drawn) - before.begin() - 1) * run;
    const double passed = before[point / run];
    for (double total = chance(point); passed + total <= drawn;) total += chance(++point);
    chosen.push_back(point);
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
  parallel_runs(points.size(), run, is_large(points), [&](std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i) {
      result.cluster_of[i] = number[lists.all[i].point];
      result.distances[i] = lists.all[i].distance;
    }
  });
  return result;
}

/// Missing where no member is known.
float mean(std::span<const float> column, RowSpan members) {
  double sum = 0;
  std::size_t known = 0;
  for (const Row member : members) {
    const float x = column[member];
    const auto is_known = static_cast<std::uint32_t>(!std::isnan(x));
    // NaN becomes 0 without a branch, which scattered gaps would defeat.
    sum += std::bit_cast<float>(std::bit_cast<std::uint32_t>(x) & -is_known);
    known += is_known;
  }
  return known > 0 ? static_cast<float>(sum / static_cast<double>(known)) : missing;
}

/// Of equally common values, the first to get there. `counts` has a 0 for each value, before and
/// after.
float mode(std::span<const float> column, RowSpan members, std::vector<std::uint32_t>& counts) {
  // The highest count, and below it the earliest member to bring a value to that count.
  std::uint64_t lead = 0;
  for (const Row member : members) {
    const float value = column[member];
    if (!(value >= 0)) continue;
    const std::uint64_t count = ++counts[static_cast<std::uint32_t>(value)];
    lead = std::max(lead, count << 32U | ~member);
  }
  if (counts.size() < 8 * members.size()) {
    std::ranges::fill(counts, 0);
  } else {
    for (const Row member : members) {
      if (column[member] >= 0) counts[static_cast<std::uint32_t>(column[member])] = 0;
    }
  }
  return lead == 0 ? missing : column[~static_cast<Row>(lead)];
}

/// One axis at a time, copied out so that it stays in the cache while the clusters pick from it.
Points centres(const Metric& metric, const Points& points, const std::vector<RowList>& clusters) {
  constexpr std::size_t lanes = Points::block_size;
  std::vector<float> found(points.dimensions() * clusters.size());
  const auto centre_axes = [&](std::size_t first, std::size_t end) {
    AlignedVector<float> column(points.block_count() * lanes);
    for (std::size_t axis = first; axis < end; ++axis) {
      for (std::size_t i = 0; i < column.size(); i += lanes) {
        std::memcpy(&column[i], points.origin(i) + axis * lanes, lanes * sizeof(float));
      }
      std::vector<std::uint32_t> counts(metric.value_count(axis));
      for (std::size_t c = 0; c < clusters.size(); ++c) {
        found[axis * clusters.size() + c] =
            metric.is_nominal(axis) ? mode(column, clusters[c], counts) : mean(column, clusters[c]);
      }
    }
  };
  const bool threaded = points.size() * points.dimensions() > 50'000;
  parallel_runs(points.dimensions(), 1 + run / points.size(), threaded, centre_axes);

  Points result(clusters.size(), points.dimensions());
  for (std::size_t c = 0; c < clusters.size(); ++c) {
    for (std::size_t axis = 0; axis < points.dimensions(); ++axis) {
      result.set(c, axis, found[axis * clusters.size() + c]);
    }
  }
  return result;
}

}  // namespace

std::vector<RowList> KMeans::members() const {
  std::vector<RowList> lists(centroids.size());
  for (RowList& list : lists) list.reserve(2 * cluster_of.size() / lists.size());
  for (Row point = 0; point < cluster_of.size(); ++point) lists[cluster_of[point]].push_back(point);
  return lists;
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
