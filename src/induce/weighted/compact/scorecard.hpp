#pragma once

#include "induce/weighted/problem.hpp"

namespace aq::weighted {

/// For two concepts and rules of one condition: a compact set whose weights are whole points.
WeightedModel scorecard_model(const Problem& problem);

}  // namespace aq::weighted
