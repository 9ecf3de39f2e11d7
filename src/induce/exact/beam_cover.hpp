#pragma once

#include <vector>

#include "induce/exact/cover.hpp"
#include "induce/star/rule_search.hpp"

namespace aq {

std::size_t beam_width(const InduceOptions& options);

/// AQ's cover by the fast search. Rules are refined, and needless ones dropped.
std::vector<Clause> beam_cover(const CoverTask& task, RuleSearch& search);

}  // namespace aq
