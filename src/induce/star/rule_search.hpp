#pragma once

#include <cstddef>
#include <functional>

#include "induce/star/beam.hpp"
#include "induce/star/refiner.hpp"

namespace aq {

/// What a cover needs to get from a seed to a rule.
struct RuleSearch {
  Beam beam;
  Refiner refiner;
};

/// Calls `use` with each number below `count`, on threads if `in_parallel`. A thread keeps its
/// search from one call to the next, which spares a small cover most of its allocations.
void for_each_search(const TrainingSet& cases, std::size_t maxstar, std::size_t count,
                     const std::function<void(std::size_t, RuleSearch&)>& use, bool in_parallel);

}  // namespace aq
