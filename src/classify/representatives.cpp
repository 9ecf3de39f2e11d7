#include "aq/classify/representatives.hpp"

#include <algorithm>

#include "aq/core/order.hpp"
#include "classify/prototypes.hpp"

namespace aq {

std::unique_ptr<Classifier> fit_representatives(const Table& table, RowSpan rows,
                                                const DistanceOptions& distance,
                                                const Clustering& clustering) {
  // Number the representatives so that their tie order is the one that they had among `rows`.
  const std::vector<Cluster>& clusters = clustering.clusters;
  RowList ranked = first_rows(clusters.size());
  RowList numbers = ranked;
  sort_ascending(ranked, [&](Row i) {
    return tie_order(std::ranges::lower_bound(rows, clusters[i].representative) - rows.begin());
  });
  sort_ascending(numbers, [](Row number) { return tie_order(number); });

  RowList representatives(clusters.size());
  std::vector<PrototypeLabel> labels(clusters.size());
  for (std::size_t rank = 0; rank < ranked.size(); ++rank) {
    const Cluster& cluster = clusters[ranked[rank]];
    representatives[numbers[rank]] = cluster.representative;
    labels[numbers[rank]] = {cluster.majority, cluster.class_sizes};
  }
  const Metric metric(table, rows, distance);
  return std::make_unique<NearestPrototype>(table, rows, metric,
                                            metric.embed(table, representatives), labels);
}

}  // namespace aq
