#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "aq/core/monitor.hpp"
#include "induce/weighted/loss/odds.hpp"
#include "induce/weighted/search/bins.hpp"
#include "induce/weighted/search/conjunction.hpp"

namespace aq::weighted {

/// What every weighted mode is given. There are at least two concepts.
struct Problem {
  const TrainingSet& cases;
  Bins bins;
  CaseWeights weights;
  /// The concepts that get rules: of two the positive one, otherwise all.
  std::vector<std::size_t> ruled;
  RuleLimits limits;
  std::size_t most_rules = 0;
  std::uint64_t seed = 0;
  const Monitor& monitor;

  bool is_binary() const { return ruled.size() == 1; }
};

struct WeightedModel {
  /// All have weights.
  std::vector<Clause> clauses;
  /// Each concept's log-odds before any rule.
  std::vector<double> bases;
  /// For a scorecard: the log-odds that a weight of 1 stands for.
  std::optional<double> point_worth;
  /// Whether a rule that is plainly true was left out for the sake of size.
  bool is_cut_short = false;
};

}  // namespace aq::weighted
