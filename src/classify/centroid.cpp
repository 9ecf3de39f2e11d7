#include "aq/classify/centroid.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "aq/cluster/kmeans.hpp"
#include "aq/core/error.hpp"
#include "aq/core/format.hpp"
#include "aq/distance/neighbours.hpp"
#include "classify/prototypes.hpp"
#include "cluster/labels.hpp"

namespace aq {
namespace {

PrototypeLabel label(const Table& table, RowSpan rows, const KMeans& clustering, RowSpan members) {
  std::vector<std::size_t> sizes(table.class_count());
  std::vector<double> distances(table.class_count());
  for (const Row point : members) {
    ++sizes[table.class_of(rows[point])];
    distances[table.class_of(rows[point])] += clustering.distances[point];
  }
  const Row spokesman = std::ranges::min(members, {}, [&](Row point) {
    const Code decision = table.class_of(rows[point]);
    return std::tuple(members.size() - sizes[decision], distances[decision], tie_order(point));
  });
  return {table.class_of(rows[spokesman]), std::move(sizes)};
}

}  // namespace

std::size_t clusters_for_classes(const Table& table, RowSpan rows) {
  const std::size_t classes = classes_among(table, rows);
  return std::max(classes, std::min(5 * classes, rows.size() / 2));
}

std::unique_ptr<Classifier> fit_centroid(const Table& table, RowSpan rows,
                                         const DistanceOptions& distance,
                                         std::optional<std::size_t> clusters, std::uint64_t seed,
                                         const Monitor& monitor) {
  const std::size_t count = clusters.value_or(clusters_for_classes(table, rows));
  if (count == 0) throw OptionError("--clusters", "must be at least 1");
  if (rows.empty()) throw UsageError("k-means needs at least 1 row");
  if (count > rows.size()) {
    monitor.warn(aq::format("--clusters {} is more than the {}: each different row is a centroid",
                            count, counted(rows.size(), "training row")));
  }
  const Metric metric(table, rows, distance);
  KMeans clustering = kmeans(metric, metric.embed(table, rows), {.clusters = count, .seed = seed});
  std::vector<PrototypeLabel> labels;
  for (const RowList& members : clustering.members()) {
    labels.push_back(label(table, rows, clustering, members));
  }
  return std::make_unique<NearestPrototype>(table, rows, metric, std::move(clustering.centroids),
                                            labels);
}

}  // namespace aq
