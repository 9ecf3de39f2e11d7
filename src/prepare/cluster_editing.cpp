#include "aq/prepare/cluster_editing.hpp"

#include <algorithm>
#include <utility>

namespace aq {

Representatives edit_by_clusters(const Table& table, RowSpan rows, const DistanceOptions& distance,
                                 const ClusterOptions& options, const Monitor& monitor) {
  const Clustering clustering = cluster_rows(table, rows, distance, options, monitor);
  std::vector<Code> classes(table.classes().begin(), table.classes().end());
  RowList kept;
  for (const Cluster& cluster : clustering.clusters) {
    classes[cluster.representative] = cluster.majority;
    kept.push_back(cluster.representative);
  }
  std::ranges::sort(kept);
  return {table.relabelled(table.schema().decision, std::move(classes)), std::move(kept)};
}

}  // namespace aq
