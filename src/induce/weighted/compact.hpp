#pragma once

#include <span>
#include <vector>

#include "aq/induce/induce.hpp"
#include "induce/cases/term.hpp"

namespace aq {

struct CompactModel {
  /// By concept, and in each the strongest first. All have weights.
  std::vector<Clause> clauses;
  /// Each concept's log-odds before any rule, and before its cost.
  std::vector<double> bases;
};

/// A few rules with weights that add up as log-odds. Stars are grown on the errors of the rules so
/// far, and a rule stays while it gains more likelihood than its conditions cost. `costs` has each
/// concept's.
CompactModel compact_model(const TrainingSet& cases, std::span<const double> costs,
                           const InduceOptions& options, const Monitor& monitor);

}  // namespace aq
