#pragma once

#include <cstdint>
#include <vector>

#include "aq/cluster/clustering.hpp"
#include "cluster/space/space.hpp"

namespace aq {

/// Representatives, and each point's index among them.
struct Assignment {
  RowList representatives;
  std::vector<std::uint32_t> cluster_of;
};

/// Counts the clusters' classes and q, and numbers the clusters by size.
Clustering summarise(const Space& space, const Assignment& assignment);

}  // namespace aq
