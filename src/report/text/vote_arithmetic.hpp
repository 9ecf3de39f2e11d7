#pragma once

#include <cstddef>
#include <string>

#include "aq/rules/voter.hpp"

namespace aq {

/// How one rule set's votes on one case add up, and whom they elect.
std::string vote_arithmetic(const Voter& voter, const Tally& tally, const Cases& cases,
                            std::size_t row);

}  // namespace aq
