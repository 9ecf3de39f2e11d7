#include "aq/classify/representatives.hpp"

#include <algorithm>
#include <utility>

#include "classify/prototypes.hpp"

namespace aq {

std::unique_ptr<Classifier> fit_representatives(const Table& table, RowSpan rows,
                                                const DistanceOptions& distance,
                                                const Clustering& clustering) {
  // Number the representatives so that their tie order is the one that they had among `rows`.
  const std::vector<Cluster>& clusters = clustering.clusters;
  RowList ranked = first_rows(clusters.size());
  RowList numbers = ranked;
  std::ranges::sort(ranked, {}, [&](Row i) {
    return tie_order(std::ranges::lower_bound(rows, clusters[i].representative) - rows.begin());
  });
  std::ranges::sort(numbers, {}, tie_order);

  RowList representatives(clusters.size());
  std::vector<Prediction> predictions(clusters.size());
  for (std::size_t rank = 0; rank < ranked.size(); ++rank) {
    const Cluster& cluster = clusters[ranked[rank]];
    const auto right = static_cast<double>(cluster.class_sizes[cluster.majority]);
    const double chance = 1 / static_cast<double>(clustering.classes);
    representatives[numbers[rank]] = cluster.representative;
    predictions[numbers[rank]] = {cluster.majority,
                                  (right + 2 * chance) / static_cast<double>(cluster.size + 2)};
  }
  const Metric metric(table, rows, distance);
  return std::make_unique<NearestPrototype>(metric, metric.embed(table, representatives),
                                            std::move(predictions));
}

}  // namespace aq
