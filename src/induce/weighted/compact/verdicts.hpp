#pragma once

#include "aq/rules/rule_set.hpp"
#include "induce/weighted/problem.hpp"

// A weighted rule may only correct the others. A scheme that votes by counts takes it for a
// verdict.

namespace aq::weighted {

/// Adds to each rule the terms that it needs to tell its concept from the rest without the others.
void make_rules_stand_alone(const Problem& problem, WeightedModel& model);

/// For an ensemble with rules for every concept. Adds terms to each rule while they tell its
/// concept from the rest among the rule's own cases. Such rules overfit one by one, but they are
/// many.
void make_rules_pure(const Problem& problem, WeightedModel& model);

/// For rules that have lost their weights: drops those under `strength`, and those under the
/// precision at which the others classify most of the cases rightly.
void keep_verdicts(const TrainingSet& cases, std::size_t strength, RuleSet& rules);

/// By concept, the cases on which no rule votes, among some thousands.
std::vector<std::size_t> undecided_cases(const TrainingSet& cases, const RuleSet& rules);

}  // namespace aq::weighted
