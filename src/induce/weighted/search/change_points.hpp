#pragma once

#include <vector>

#include "induce/cases/training_set.hpp"

namespace aq::weighted {

/// The first code of each bin of an ordered attribute: those of its blocks, which hold equal shares
/// of the cases, and those inside a block at which the mix of concepts plainly changes.
std::vector<Code> bin_edges(const TrainingSet& cases, std::size_t attribute);

}  // namespace aq::weighted
