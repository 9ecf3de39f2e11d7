#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "aq/cluster/clustering.hpp"
#include "aq/rules/rule_set.hpp"

namespace aq {

struct ClusterRule {
  /// As a rule file spells them.
  std::string conditions;
  /// `right` counts the matched rows that are in the cluster.
  Coverage coverage;
};

/// For each cluster, its rules.
using ClusterRules = std::vector<std::vector<ClusterRule>>;

/// Up to four short AQ rules for each cluster of a clustering of the whole table. They approximate
/// the clusters, as their counts show.
ClusterRules describe_clusters(const Table& table, const Clustering& clustering,
                               std::uint64_t seed = 1, const Monitor& monitor = {});

}  // namespace aq
