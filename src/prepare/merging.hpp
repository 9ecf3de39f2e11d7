#pragma once

#include <cstdint>
#include <vector>

#include "aq/core/monitor.hpp"
#include "aq/table/table.hpp"

namespace aq {

/// The rows of one class, in parts that are not empty.
using Subclasses = std::vector<RowList>;

/// Merges the subclasses of each class, as far as that raises the accuracy of naive Bayes in a
/// cross-validation within `rows`, which are the rows of `classes`.
void merge_subclasses(const Table& table, RowSpan rows, std::vector<Subclasses>& classes,
                      std::uint64_t seed, const Monitor& monitor);

}  // namespace aq
