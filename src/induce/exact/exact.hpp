#pragma once

#include <vector>

#include "aq/induce/induce.hpp"
#include "induce/cases/term.hpp"

namespace aq {

/// A complete and consistent cover of every concept, or of the target alone, by AQ or LEM2.
std::vector<Clause> exact_clauses(const TrainingSet& cases, const InduceOptions& options,
                                  const Monitor& monitor);

/// Every rule of an exact cover is pure, whatever the noise. What shows noise is the cover's
/// length: the more conditions for each training row, the less its confidence means.
Correction exact_calibration(const RuleSet& cover);

}  // namespace aq
