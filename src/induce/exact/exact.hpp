#pragma once

#include <vector>

#include "aq/induce/induce.hpp"
#include "induce/cases/term.hpp"

namespace aq {

/// A complete and consistent cover of every concept, or of the target alone, by AQ or LEM2.
std::vector<Clause> exact_clauses(const TrainingSet& cases, const InduceOptions& options,
                                  const Monitor& monitor);

}  // namespace aq
