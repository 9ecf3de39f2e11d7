#pragma once

#include <cstddef>
#include <optional>

#include "induce/lem2/cuts.hpp"
#include "induce/lem2/rare.hpp"
#include "induce/lem2/values.hpp"

namespace aq {

/// Keeps a concept's uncovered cases and a growing rule's goal, and finds the pair that covers most
/// of the goal among three kinds: cuts, common values and rare values.
class PairSearch {
 public:
  /// Unless `single_steps`, take_best() may take many cuts on one side of an attribute at once.
  PairSearch(const Pairs& pairs, const RowSet& positives, bool single_steps);

  const SparseRows& uncovered() const { return uncovered_; }
  const SparseRows& goal() { return goal_.cases(); }

  /// Narrows the goal to the best pair's block, for a rule that still matches `negative`. Returns
  /// nothing if no pair is left.
  std::optional<Pair> take_best(Row negative);
  /// Takes a rule's cases from the uncovered ones, which become the goal. Returns how many went.
  std::size_t cover(const SparseRows& matched);

 private:
  void take_value(const Candidate& value);

  const Pairs& pairs_;
  bool single_steps_;
  SparseRows uncovered_;
  Goal goal_;
  ValueChoice values_;
  RareChoice rare_;
  CutChoice cuts_;
  SparseRows gone_;
};

}  // namespace aq
