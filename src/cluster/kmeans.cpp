#include "aq/cluster/kmeans.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>
#include <optional>

#include "aq/core/parallel.hpp"
#include "aq/core/random.hpp"
#include "aq/distance/neighbours.hpp"
#include "distance/search/rounded_queries.hpp"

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

/// Drops the centroids that have no points.
KMeans without_empty(KMeans clusters) {
  std::vector<std::uint32_t> number(clusters.centroids.size());
  for (const std::uint32_t cluster : clusters.cluster_of) number[cluster] = 1;
  std::vector<std::uint32_t> used;
  for (std::uint32_t c = 0; c < number.size(); ++c) {
    if (number[c] == 0) continue;
    number[c] = used.size();
    used.push_back(c);
  }
  if (used.size() == number.size()) return clusters;
  clusters.centroids = clusters.centroids.select(used);
  for (std::uint32_t& cluster : clusters.cluster_of) cluster = number[cluster];
  return clusters;
}

/// Gives each point to its nearest centroid.
KMeans assign(const Metric& metric, const Points& points, const Points& centroids) {
  const NeighbourLists lists = nearest(metric, centroids, points, 1);
  KMeans result{centroids, std::vector<std::uint32_t>(points.size()),
                std::vector<float>(points.size())};
  parallel_for_runs(points.size(), points_a_run, is_large(points),
                    [&](std::size_t first, std::size_t end) {
                      for (std::size_t i = first; i < end; ++i) {
                        result.cluster_of[i] = lists.all[i].point;
                        result.distances[i] = lists.all[i].distance;
                      }
                    });
  return without_empty(std::move(result));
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

/// The coordinates of a cluster's points, summed by axis.
class ClusterTotal {
 public:
  explicit ClusterTotal(std::size_t dimensions) : sums_(dimensions), lacking_(dimensions) {}

  /// `times` is 1, or -1 to take the point out again.
  template <int times>
  void add(const Points& points, std::size_t point) {
    size_ += times;
    const float* const origin = points.origin(point);
    if (!points.has_gaps(point / Points::block_size)) {
      for (std::size_t axis = 0; axis < sums_.size(); ++axis) {
        sums_[axis] += times * double{origin[axis * Points::block_size]};
      }
      return;
    }
    for (std::size_t axis = 0; axis < sums_.size(); ++axis) {
      const float x = origin[axis * Points::block_size];
      const auto is_gap = static_cast<std::uint32_t>(std::isnan(x));
      // NaN becomes 0 without a branch, which scattered gaps would defeat.
      sums_[axis] +=
          times * double{std::bit_cast<float>(std::bit_cast<std::uint32_t>(x) & (is_gap - 1))};
      lacking_[axis] += times * std::int64_t{is_gap};
    }
  }

  float mean(std::size_t axis) const {
    const std::int64_t known = size_ - lacking_[axis];
    return known > 0 ? static_cast<float>(sums_[axis] / static_cast<double>(known)) : missing;
  }

 private:
  std::int64_t size_ = 0;
  std::vector<double> sums_;
  std::vector<std::int64_t> lacking_;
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
  Centres(const Metric& metric, const Points& points) : metric_(metric), points_(points) {
    for (Row axis = 0; axis < points.dimensions(); ++axis) {
      if (metric.is_nominal(axis)) nominal_.push_back(axis);
    }
  }

  Points of(const KMeans& clusters) {
    Points result(clusters.centroids.size(), points_.dimensions());
    if (nominal_.size() < points_.dimensions()) update_totals(clusters);
    for (std::size_t axis = 0; axis < result.dimensions(); ++axis) {
      if (metric_.is_nominal(axis)) continue;
      for (std::size_t c = 0; c < result.size(); ++c) result.set(c, axis, totals_[c].mean(axis));
    }

    std::vector<std::vector<float>> commonest(nominal_.size());
    const auto count_axes = [&](std::size_t first, std::size_t end) {
      for (std::size_t i = first; i < end; ++i) {
        commonest[i] = modes(points_, nominal_[i], metric_.value_count(nominal_[i]), clusters);
      }
    };
    parallel_for_runs(nominal_.size(), 1 + nominal_.size() / 32,
                      points_.size() * nominal_.size() > cells_worth_threads, count_axes);
    for (std::size_t i = 0; i < nominal_.size(); ++i) {
      for (std::size_t c = 0; c < result.size(); ++c) result.set(c, nominal_[i], commonest[i][c]);
    }
    return result;
  }

 private:
  static constexpr std::size_t cells_worth_threads = 50'000;
  static constexpr std::uint32_t no_cluster = std::numeric_limits<std::uint32_t>::max();

  void update_totals(const KMeans& clusters) {
    const std::size_t count = clusters.centroids.size();
    if (totals_.size() != count) {
      // The first round, or a dropped cluster has changed the others' numbers.
      totals_.assign(count, ClusterTotal(points_.dimensions()));
      cluster_of_.assign(points_.size(), no_cluster);
    }
    RowList moved;
    for (Row point = 0; point < cluster_of_.size(); ++point) {
      if (cluster_of_[point] != clusters.cluster_of[point]) moved.push_back(point);
    }
    // However the clusters are shared out, each takes its points in order.
    const std::size_t threads =
        moved.size() * points_.dimensions() > cells_worth_threads ? thread_limit() : 1;
    const auto update = [&](std::size_t first, std::size_t end) {
      for (const Row point : moved) {
        const std::uint32_t from = cluster_of_[point];
        const std::uint32_t to = clusters.cluster_of[point];
        if (from >= first && from < end) totals_[from].add<-1>(points_, point);
        if (to >= first && to < end) totals_[to].add<1>(points_, point);
      }
    };
    parallel_for_runs(count, (count + threads - 1) / threads, threads > 1, update);
    cluster_of_ = clusters.cluster_of;
  }

  const Metric& metric_;
  const Points& points_;
  RowList nominal_;
  /// As of the last round: each point's cluster, and each cluster's total.
  std::vector<std::uint32_t> cluster_of_;
  std::vector<ClusterTotal> totals_;
};

}  // namespace

std::vector<RowList> KMeans::members() const {
  std::vector<RowList> lists(centroids.size());
  for (Row point = 0; point < cluster_of.size(); ++point) lists[cluster_of[point]].push_back(point);
  return lists;
}

KMeans kmeans_from(const Metric& metric, const Points& points, const Points& centroids,
                   std::size_t rounds) {
  // Rounding a point costs about this many distances, and the last round is then measured again.
  constexpr std::size_t cost_of_rounding = 16;
  std::optional<RoundedQueries> rounded;
  if (rounds * centroids.size() > 2 * (cost_of_rounding + centroids.size()))
    rounded.emplace(metric, points);
  Centres centres(metric, points);
  Points next = centroids;
  std::vector<std::uint32_t> before;
  for (std::size_t round = 0; round < rounds; ++round) {
    auto found = rounded ? rounded->nearest_of(next) : std::nullopt;
    KMeans current =
        found ? without_empty({next, std::move(*found), {}}) : assign(metric, points, next);
    if (current.cluster_of == before) {
      if (!found) return current;
      break;
    }
    next = centres.of(current);
    before = std::move(current.cluster_of);
  }
  return assign(metric, points, next);
}

KMeans kmeans(const Metric& metric, const Points& points, const KMeansOptions& options) {
  return kmeans_from(metric, points, spread_centroids(metric, points, options), options.rounds);
}

}  // namespace aq
