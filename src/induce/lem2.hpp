#pragma once

#include <vector>

#include "induce/exact.hpp"
#include "induce/lem2/pairs.hpp"

namespace aq {

/// LEM2's local covering of a concept, which is MLEM2's where attributes are ordered.
std::vector<Clause> lem2_cover(const CoverTask& task, const Pairs& pairs);

}  // namespace aq
