#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "induce/lem2/goal.hpp"
#include "induce/lem2/pairs.hpp"

namespace aq {

/// Finds the rare value that covers most of the goal. A column of many values makes many rules that
/// start alike, so the counts made under a set of values are kept, as bounds, for the next rule
/// that takes the same set.
class RareChoice {
 public:
  explicit RareChoice(const Pairs& pairs);

  void start(Goal& goal);
  /// Replaces `best` if a rare value beats it. Returns whether one did.
  bool improve(Candidate& best, Goal& goal);
  /// No rare value covers more of the goal.
  Row bound() const { return bound_; }
  /// For any value that the rule takes, before the goal is narrowed to it.
  void take(const Candidate& value, const Goal& goal);

 private:
  /// A heap of (count, ~index in Pairs::rare()), so that the earlier of two equal counts is on top.
  using Ranking = std::vector<std::pair<Row, Row>>;
  /// The attribute and place of each value, ascending.
  using Values = std::vector<std::pair<std::uint32_t, Row>>;

  Candidate best_rare(Goal& goal);
  void tally(Goal& goal, Ranking& ranking);
  Candidate top(Ranking& ranking, const Goal& goal) const;

  const Pairs& pairs_;
  Values taken_;
  /// The uncovered cases that have those values; 0 once a cut has narrowed the goal further.
  Row with_values_ = 0;
  Row bound_ = 0;
  std::map<Values, Ranking> rankings_;
  std::size_t ranked_ = 0;
  Ranking scratch_;
  std::vector<Row> counts_;
};

}  // namespace aq
