#pragma once

#include <cstddef>
#include <vector>

#include "induce/cases/case_list.hpp"
#include "induce/exact/cover.hpp"

namespace aq {

/// All the cases in table order, which the concepts of textbook_cover() share.
CaseList in_table_order(const TrainingSet& cases);

/// AQ as published: the best complex of each seed's star is a rule as it stands. No condition is
/// dropped afterwards, and no rule.
std::vector<Clause> textbook_cover(const CoverTask& task, const CaseList& all, std::size_t maxstar);

}  // namespace aq
