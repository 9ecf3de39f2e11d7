#pragma once

#include <vector>

#include "aq/induce/induce.hpp"
#include "induce/cases/term.hpp"

namespace aq {

/// Covers of samples disagree more than they err, so their vote share is too modest.
inline constexpr Correction ensemble_calibration = {.slope = 1.25};

/// Independent, unpruned covers of every concept, each from its own sample of the cases and with
/// shuffled seeds. The clauses keep their counts but not their cases.
std::vector<Clause> ensemble_clauses(const TrainingSet& cases, const InduceOptions& options,
                                     const Monitor& monitor);

}  // namespace aq
