#pragma once

#include <string>

#include "aq/cluster/clustering.hpp"
#include "aq/prepare/cluster_rules.hpp"

// A clustering of a whole table, written out. Clusters are numbered from 1, and rows as in the
// file. `rules` is empty, or has an entry for each cluster.

namespace aq {

std::string clustering_text(const Table& table, const Clustering& clustering,
                            const ClusterRules& rules = {});

/// `row,cluster,representative,majority`.
std::string clustering_csv(const Table& table, const Clustering& clustering);

std::string clustering_json(const Table& table, const Clustering& clustering,
                            const ClusterRules& rules = {});

}  // namespace aq
