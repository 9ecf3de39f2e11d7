#include "aq/cluster/clustering.hpp"

#include <algorithm>
#include <array>

#include "aq/cluster/kmeans.hpp"
#include "aq/core/error.hpp"
#include "aq/core/format.hpp"
#include "cluster/labels.hpp"
#include "cluster/sample.hpp"
#include "cluster/searches/searches.hpp"
#include "cluster/space/insertions.hpp"
#include "cluster/summary.hpp"

namespace aq {
namespace {

/// AHSC's matrix for this many rows takes 400 MB.
constexpr std::size_t most_merged = 10'000;

void check(const ClusterOptions& options, std::size_t points) {
  if (points == 0) throw DataError("there are no rows to cluster");
  if (const bool is_allowed = options.beta > 0 && options.beta <= 2; !is_allowed) {
    throw OptionError("--beta", aq::format("must be above 0 and at most 2, not {}", options.beta));
  }
  if (options.algorithm == Algorithm::spam && !options.clusters) {
    throw OptionError("--algorithm", "spam needs the number of clusters: give --clusters K");
  }
  if (options.clusters == 0U) throw OptionError("--clusters", "must be at least 1");
  if (options.restarts == 0U) throw OptionError("--restarts", "must be at least 1");
  if (options.candidates == 0U) throw OptionError("--candidates", "must be at least 1");
  if (options.population == 0) throw OptionError("--population", "must be at least 1");
}

/// SRIDHCR and SPAM read the distances to the candidates many times. Past what can be remembered,
/// they get as many as can be computed again in reasonable time.
std::size_t affordable_candidates(const Points& points, std::span<const Code> classes) {
  constexpr std::size_t fewest = 1000;
  constexpr std::size_t terms_in_a_pass = 10'000'000'000;
  const std::size_t pairs = std::max(
      Space::most_remembered, terms_in_a_pass / std::max<std::size_t>(1, points.dimensions()));
  return std::min(std::max(fewest, pairs / points.size()),
                  Insertions::affordable(points.size(), std::ranges::max(classes) + 1));
}

std::size_t candidate_limit(const ClusterOptions& options, const Points& points,
                            std::span<const Code> classes) {
  const Algorithm algorithm = options.algorithm;
  if (algorithm == Algorithm::kmeans) return points.size();
  std::size_t limit = Space::most_stored;
  if (algorithm == Algorithm::sridhcr || algorithm == Algorithm::spam) {
    limit = std::min(limit, affordable_candidates(points, classes));
  }
  limit = options.candidates.value_or(std::max(limit, options.clusters.value_or(0)));
  return algorithm == Algorithm::ahsc ? std::min(limit, most_merged) : limit;
}

RowList search(Space& space, const ClusterOptions& options, const Monitor& monitor) {
  const std::size_t classes = space.fitness().classes;
  const std::size_t clusters = options.clusters.value_or(classes);
  if (options.algorithm == Algorithm::tds) return tds(space, monitor);
  if (options.algorithm == Algorithm::ahsc) {
    return ahsc(space, options.clusters.value_or(many_clusters(space)), monitor);
  }
  space.store_distances();
  if (options.algorithm == Algorithm::scec) {
    space.list_neighbours();
    return scec(space, options, monitor);
  }
  if (options.algorithm == Algorithm::pam) return pam(space, clusters, options.seed, monitor);
  // Over few attributes, computing a distance again is as quick as fetching it from memory.
  space.make_slabs(space.metric().terms().size() > 24 ? Space::most_remembered : 0);
  if (options.algorithm == Algorithm::spam) return spam(space, clusters, monitor);
  return sridhcr(space, options, monitor);
}

/// Searches `count` of the points as if they were all.
RowList search_sample(const Space& space, std::span<const Code> classes, std::size_t count,
                      const ClusterOptions& options, const Monitor& monitor) {
  Random random(options.seed, ~std::uint64_t{0});
  const RowList sample = stratified_sample(first_rows(space.size()), classes, count, random);
  const Points points = space.points().select(sample);
  std::vector<Code> sample_classes(count);
  std::ranges::transform(sample, sample_classes.begin(), [&](Row point) { return classes[point]; });
  Space smaller(space.metric(), points, sample_classes, options.beta, count, options.seed);
  RowList representatives = search(smaller, options, monitor);
  for (Row& point : representatives) point = sample[point];
  return representatives;
}

Assignment assign_to_nearest(const Space& space, RowList representatives) {
  const VoronoiPartition partition(space, representatives);
  Assignment assignment{std::move(representatives), std::vector<std::uint32_t>(space.size())};
  for (Row point = 0; point < space.size(); ++point) {
    assignment.cluster_of[point] = partition.slot_of(point);
  }
  return assignment;
}

/// The member nearest to a centroid represents its cluster.
Assignment assign_by_kmeans(const Space& space, const ClusterOptions& options) {
  const std::size_t clusters = options.clusters.value_or(space.fitness().classes);
  const KMeans means = kmeans(space.metric(), space.points(),
                              {.clusters = std::min(clusters, space.size()), .seed = options.seed});
  Assignment assignment{{}, means.cluster_of};
  for (const RowList& members : means.members()) {
    assignment.representatives.push_back(std::ranges::min(members, [&](Row a, Row b) {
      return nearer({means.distances[a], a}, {means.distances[b], b});
    }));
  }
  return assignment;
}

}  // namespace

std::string_view algorithm_name(Algorithm algorithm) {
  constexpr std::array<std::string_view, 7> names = {"sridhcr", "spam", "tds",   "scec",
                                                     "ahsc",    "pam",  "kmeans"};
  return names[static_cast<std::size_t>(algorithm)];
}

bool takes_cluster_count(Algorithm algorithm) {
  return algorithm == Algorithm::spam || algorithm == Algorithm::ahsc ||
         algorithm == Algorithm::pam || algorithm == Algorithm::kmeans;
}

Clustering cluster_points(const Metric& metric, const Points& points, std::span<const Code> classes,
                          const ClusterOptions& options, const Monitor& monitor) {
  check(options, points.size());
  const Algorithm algorithm = options.algorithm;
  const std::size_t limit = candidate_limit(options, points, classes);
  Space space(metric, points, classes, options.beta, limit, options.seed);

  // These two keep something for every pair of rows, or for every row and individual.
  const bool on_sample =
      (algorithm == Algorithm::ahsc || algorithm == Algorithm::scec) && points.size() > limit;
  if (on_sample || space.sampled()) {
    monitor.note(
        aq::format("{} a sample of {} rows (--candidates); q and the clusters count every row",
                   on_sample ? "the search runs on" : "representatives are chosen from", limit));
  }
  const auto assign = [&] {
    if (algorithm == Algorithm::kmeans) return assign_by_kmeans(space, options);
    return assign_to_nearest(space, on_sample
                                        ? search_sample(space, classes, limit, options, monitor)
                                        : search(space, options, monitor));
  };
  Clustering clustering = summarise(space, assign());
  clustering.algorithm = algorithm;
  if (on_sample || space.sampled()) clustering.sampled_candidates = limit;

  if (takes_cluster_count(algorithm) && algorithm != Algorithm::ahsc &&
      options.clusters > clustering.clusters.size()) {
    monitor.warn(aq::format("made {}, not {}: there are too few different rows to choose from",
                            counted(clustering.clusters.size(), "cluster"),
                            options.clusters.value_or(0)));
  }
  return clustering;
}

Clustering cluster_rows(const Table& table, RowSpan rows, const DistanceOptions& distance,
                        const ClusterOptions& options, const Monitor& monitor) {
  const Metric metric(table, rows, distance);
  Clustering clustering =
      cluster_points(metric, metric.embed(table, rows), classes_of(table, rows), options, monitor);
  for (Cluster& cluster : clustering.clusters) {
    cluster.representative = rows[cluster.representative];
  }
  return clustering;
}

}  // namespace aq
