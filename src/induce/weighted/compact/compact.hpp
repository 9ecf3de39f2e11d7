#pragma once

#include "induce/weighted/compact/selection.hpp"
#include "induce/weighted/problem.hpp"

namespace aq::weighted {

/// Fills an empty selection with a few rules. A condition must gain more deviance than chance
/// would, and enough of the model's to be worth reading; `simplicity` scales both prices. Returns
/// whether a rule that is plainly true was left out for the sake of size.
bool select_rules(const Problem& problem, double simplicity, Selection& selection);

WeightedModel compact_model(const Problem& problem, double simplicity);

}  // namespace aq::weighted
