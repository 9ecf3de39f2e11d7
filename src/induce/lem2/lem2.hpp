#pragma once

#include <vector>

#include "induce/exact/cover.hpp"
#include "induce/lem2/pairs.hpp"

namespace aq {

/// LEM2's local covering of a concept, which is MLEM2's where attributes are ordered.
///
/// The parts are in lem2/. `Pairs` lists the attribute-value pairs once for all concepts.
/// `PairSearch` keeps the goal and picks the best pair for it, asking `CutChoice`, `ValueChoice`
/// and `RareChoice` for the best of their kinds. `GrowingRule` knows whether the pairs so far match
/// a negative, and drops the needless ones. `Stages` lets a rule skip the cuts that a `Route`
/// proves it to share with the rule before.
std::vector<Clause> lem2_cover(const CoverTask& task, const Pairs& pairs);

}  // namespace aq
