#pragma once

#include <cstddef>
#include <optional>

#include "induce/weighted/problem.hpp"

namespace aq::weighted {

/// The mean of several runs of boosting. Each holds out other cases, and these say when to stop and
/// how far to trust the result. Unless `runs` is given, a small table gets more than a large one.
WeightedModel ensemble_model(const Problem& problem, std::optional<std::size_t> runs);

}  // namespace aq::weighted
