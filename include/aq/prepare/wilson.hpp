#pragma once

#include <cstddef>

#include "aq/core/monitor.hpp"
#include "aq/distance/metric.hpp"

namespace aq {

/// Wilson editing: the `rows` whose class wins the vote of their `neighbours` nearest other rows,
/// with k-NN's rules for ties. All are judged before any is removed. If none would be left, all are
/// kept, with a warning. More neighbours than other rows are a UsageError.
RowList wilson_edit(const Table& table, RowSpan rows, const DistanceOptions& distance = {},
                    std::size_t neighbours = 1, const Monitor& monitor = {});

}  // namespace aq
