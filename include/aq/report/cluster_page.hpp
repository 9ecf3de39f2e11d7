#pragma once

#include <string>
#include <string_view>

#include "aq/cluster/clustering.hpp"

namespace aq {

/// A self-contained HTML page on a clustering of all the table's rows under `distance`.
std::string cluster_page(const Table& table, std::string_view table_name,
                         const DistanceOptions& distance, const Clustering& clustering);

}  // namespace aq
