#pragma once

#include <cstddef>

#include "aq/core/monitor.hpp"
#include "induce/cases/training_set.hpp"

namespace aq {

/// How many cases lie in a lower approximation when only these attributes are looked at. It lists
/// no characteristic set, for with few attributes those are huge.
std::size_t count_certain_cases(const TrainingSet& cases, RowList attributes,
                                const Monitor& monitor);

}  // namespace aq
