#pragma once

#include "aq/cluster/clustering.hpp"

namespace aq {

struct Representatives {
  /// The whole table, in which each representative now has its cluster's majority class.
  Table table;
  RowList rows;
};

/// Keeps one row a cluster. 1-NN over them is the nearest-representative classifier, provided that
/// distances stay scaled by `rows` and not by the few that are kept.
Representatives edit_by_clusters(const Table& table, RowSpan rows,
                                 const DistanceOptions& distance = {},
                                 const ClusterOptions& options = {}, const Monitor& monitor = {});

}  // namespace aq
