#pragma once

#include <vector>

#include "aq/induce/induce.hpp"

namespace aq {

/// How many of `rows` each class has, with each row counted by its weight.
std::vector<double> class_weights(const Table& table, RowSpan rows);

/// What missing each of the table's classes costs, by the options' costs and their balance of
/// `rows`. Empty if they ask for neither.
std::vector<double> class_costs(const Table& table, RowSpan rows, const InduceOptions& options);

}  // namespace aq
