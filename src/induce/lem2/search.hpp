#pragma once

#include <cstddef>
#include <optional>

#include "induce/lem2/cuts.hpp"
#include "induce/lem2/rare.hpp"
#include "induce/lem2/route.hpp"
#include "induce/lem2/values.hpp"

namespace aq {

/// Keeps a concept's uncovered cases and a growing rule's goal, and finds the pair that covers most
/// of the goal among three kinds: cuts, common values and rare values.
class PairSearch {
 public:
  /// Unless `single_steps`, take_best() may take many cuts on one side of an attribute at once.
  PairSearch(const Pairs& pairs, SparseRows uncovered, Listing listing, bool single_steps);
  /// A search of its own for some of the cases.
  PairSearch within(const SparseRows& cases) const {
    return {pairs_, cases, Listing(cuts_.listing(), cases), single_steps_};
  }

  /// Starts a rule, whose goal is those of its cases that are still `uncovered`.
  void start(const RowSet& uncovered);
  /// Tells `route` the steps of this rule, for as long as it follows them.
  void follow(Route& route) { route_ = &route; }

  Row goal_size() const { return goal_.size(); }
  const SparseRows& goal() { return goal_.cases(); }

  /// Narrows the goal to the best pair's block, for a rule that still matches `negative`. Returns
  /// nothing if no pair is left.
  std::optional<Pair> take_best(Row negative);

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
  Route* route_ = nullptr;
};

}  // namespace aq
