#pragma once

#include "induce/weighted/weighted.hpp"

namespace aq::weighted {

/// learn_rules, which draws rows at random, so that their order and their weights sway it. That
/// shows most on a tiny table. There it learns from the rows in sorted order, with a row of whole
/// weight repeated, so that a row of weight 3 gives the very model that three rows give.
RuleSet learn_canonically(const TrainingSet& cases, std::optional<Code> positive,
                          const InduceOptions& options, const Monitor& monitor);

}  // namespace aq::weighted
