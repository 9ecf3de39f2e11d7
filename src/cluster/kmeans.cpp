#include "aq/cluster/kmeans.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>

#include "aq/core/parallel.hpp"
#include "aq/core/random.hpp"
#include "aq/distance/neighbours.hpp"

namespace aq {
namespace {

constexpr float missing = std::numeric_limits<float>::quiet_NaN();

/// Passes over the points are split into runs of this many.
constexpr std::size_t points_a_run = 2048;

bool is_large(const Points& points) { return points.size() > 4 * points_a_run; }

/// k-means++: each next centroid is drawn by its squared distance from the earlier ones.
Points spread_centroids(const Metric& metric, const Points& points, const KMeansOptions& options) {
  Random random(options.seed);
  std::vector<std::uint32_t> chosen{static_cast<std::uint32_t>(random.below(points.size()))};
  std::vector<float> least(points.size(), std::numeric_limits<float>::infinity());
  std::vector<float> distances(points.size());
  const auto chance = [&](std::size_t i) { return static_cast<double>(least[i]) * least[i]; };
  // The chances of all the points before each run.
  std::vector<double> before((points.size() + points_a_run - 1) / points_a_run + 1);
  while (chosen.size() < options.clusters) {
    metric.distances(points, chosen.back(), points, distances);
    distances[chosen.back()] = 0;
    parallel_for_runs(points.size(), points_a_run, is_large(points),
                      [&](std::size_t first, std::size_t end) {
                        double total = 0;
                        for (std::size_t i = first; i < end; ++i) {
                          least[i] = std::min(least[i], distances[i]);
                          total += chance(i);
                        }
                        before[first / points_a_run + 1] = total;
                      });
    std::partial_sum(before.begin(), before.end(), before.begin());
    if (before.back() == 0) break;

    const double drawn = random.unit() * before.back();
    std::size_t point =
        (std::ranges::upper_bound(before, drawn) - before.begin() - 1) * points_a_run;
    const double passed = before[point / points_a_run];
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
  parallel_for_runs(points.size(), points_a_run, is_large(points),
                    [&](std::size_t first, std::size_t end) {
                      for (std::size_t i = first; i < end; ++i) {
                        result.cluster_of[i] = number[lists.all[i].point];
                        result.distances[i] = lists.all[i].distance;
                      }
                    });
  return result;
}

/// Calls `use(point, coordinate)` for each point in turn.
template <class Use>
void along_axis(const Points& points, std::size_t axis, Use use) {
  for (std::size_t first = 0; first < points.size(); first += Points::block_size) {
    const float* const block = points.origin(first) + axis * Points::block_size;
    __builtin_prefetch(block + 8 * Points::block_size * points.dimensions());
    const std::size_t count = std::min(Points::block_size, points.size() - first);
    for (std::size_t i = 0; i < count; ++i) use(first + i, block[i]);
  }
}

/// The known coordinates of a cluster's points along one axis.
struct AxisTotal {
  double sum = 0;
  std::int64_t known = 0;

  /// `times` is 1, or -1 to take the coordinate out again.
  void add(float x, int times) {
    const auto is_known = static_cast<std::uint32_t>(!std::isnan(x));
    // NaN becomes 0 without a branch, which scattered gaps would defeat.
    sum += times * double{std::bit_cast<float>(std::bit_cast<std::uint32_t>(x) & -is_known)};
    known += times * std::int64_t{is_known};
  }
  float mean() const {
    return known > 0 ? static_cast<float>(sum / static_cast<double>(known)) : missing;
  }
};

/// By cluster; missing where no member is known. Of equally common values, the first to get there
/// wins.
std::vector<float> modes(const Points& points, std::size_t axis, std::size_t values,
                         const KMeans& clusters) {
  // A count, and below it the complement of the point that last raised it.
  using Standing = std::uint64_t;
  std::vector<float> found(clusters.centroids.size(), missing);
  if (values == 0) return found;
  // With very many values, only some clusters are counted in one pass.
  const std::size_t at_once = std::clamp<std::size_t>(4 * points.size() / values, 1, found.size());
  for (std::size_t first = 0; first < found.size(); first += at_once) {
    const std::size_t count = std::min(at_once, found.size() - first);
    std::vector<Standing> standings(count * values);
    along_axis(points, axis, [&](std::size_t point, float value) {
      const std::size_t cluster = clusters.cluster_of[point] - first;
      if (cluster >= count || !(value >= 0)) return;
      Standing& standing = standings[cluster * values + static_cast<std::uint32_t>(value)];
      standing = (standing | 0xffff'ffffU) + 1 + ~static_cast<Row>(point);
    });
    for (std::size_t c = 0; c < count; ++c) {
      const auto of_cluster = std::span(standings).subspan(c * values, values);
      const auto lead = std::ranges::max_element(of_cluster);
      if (*lead != 0) found[first + c] = static_cast<float>(lead - of_cluster.begin());
    }
  }
  return found;
}

/// The clusters' centres, round after round. Few points move, so only those change the totals.
class Centres {
 public:
  Centres(const Metric& metric, const Points& points)
      : metric_(metric), points_(points), totals_(points.dimensions()) {}

  Points of(const KMeans& clusters) {
    RowList moved;
    for (Row point = 0; point < cluster_of_.size(); ++point) {
      if (cluster_of_[point] != clusters.cluster_of[point]) moved.push_back(point);
    }
    std::vector<std::vector<float>> by_axis(points_.dimensions());
    const auto centre_axes = [&](std::size_t first, std::size_t end) {
      for (std::size_t axis = first; axis < end; ++axis) {
        by_axis[axis] = metric_.is_nominal(axis)
                            ? modes(points_, axis, metric_.value_count(axis), clusters)
                            : means(axis, clusters, moved);
      }
    };
    const bool threaded = points_.size() * points_.dimensions() > 50'000;
    parallel_for_runs(points_.dimensions(), 1 + points_.dimensions() / 32, threaded, centre_axes);
    cluster_of_ = clusters.cluster_of;

    Points result(clusters.centroids.size(), points_.dimensions());
    for (std::size_t axis = 0; axis < result.dimensions(); ++axis) {
      for (std::size_t c = 0; c < result.size(); ++c) result.set(c, axis, by_axis[axis][c]);
    }
    return result;
  }

 private:
  std::vector<float> means(std::size_t axis, const KMeans& clusters, RowSpan moved) {
    std::vector<AxisTotal>& totals = totals_[axis];
    if (totals.size() == clusters.centroids.size()) {
      for (const Row point : moved) {
        totals[cluster_of_[point]].add(points_.at(point, axis), -1);
        totals[clusters.cluster_of[point]].add(points_.at(point, axis), 1);
      }
    } else {
      // The first round, or a dropped cluster has changed the others' numbers.
      totals.assign(clusters.centroids.size(), {});
      along_axis(points_, axis,
                 [&](std::size_t point, float x) { totals[clusters.cluster_of[point]].add(x, 1); });
    }
    std::vector<float> found(totals.size());
    std::ranges::transform(totals, found.begin(), &AxisTotal::mean);
    return found;
  }

  const Metric& metric_;
  const Points& points_;
  /// As of the last round: each point's cluster, and the totals by axis, then cluster.
  std::vector<std::uint32_t> cluster_of_;
  std::vector<std::vector<AxisTotal>> totals_;
};

}  // namespace

std::vector<RowList> KMeans::members() const {
  std::vector<RowList> lists(centroids.size());
  for (Row point = 0; point < cluster_of.size(); ++point) lists[cluster_of[point]].push_back(point);
  return lists;
}

KMeans kmeans_from(const Metric& metric, const Points& points, const Points& centroids,
                   std::size_t rounds) {
  KMeans current = assign(metric, points, centroids);
  Centres centres(metric, points);
  for (std::size_t round = 0; round < rounds; ++round) {
    KMeans next = assign(metric, points, centres.of(current));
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
