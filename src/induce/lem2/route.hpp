#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "induce/lem2/cuts.hpp"

namespace aq {

/// Proof that a rule's cuts take the goal from one set of cases to a smaller one, which outlasts
/// the covering of most of those cases.
///
/// What a cut loses can only fall as the goal shrinks. So once all the cuts that lose fewer than k
/// cases have been taken, the goal is the same in whatever order they came. Only a choice that
/// loses as much as any later one can change where the rule gets to. The route keeps those, its
/// forks, and the cases that each rests on.
class Route {
 public:
  /// `likely_loss` is a guess at the last fork's.
  Route(const std::vector<Ladder>& ladders, Row likely_loss)
      : ladders_(&ladders), likely_loss_(likely_loss) {}

  /// Starts to follow a rule from a goal of this many cases.
  void start(Row cases);
  bool is_following() const { return is_following_; }
  /// A step that loses no more cases than this is never a fork, and need not be told.
  Row small_loss() const { return small_loss_; }
  /// Before the best of `cuts` is taken. No value covers more than `rival` cases of the goal.
  void add_cut(const CutChoice& cuts, Goal& goal, Row rival);
  /// Values are not followed.
  void stop() { is_following_ = false; }

  /// After the rule is grown. Returns whether the route leads anywhere.
  bool finish();
  /// The goal at the last fork, with cases that have been covered since, and that fork's loss.
  const SparseRows& end() const { return end_; }
  Row end_loss() const { return likely_loss_; }
  /// Returns whether the next rule is still sure to come this way, with these cases covered.
  bool survives(const SparseRows& covered);

 private:
  void add_fork(const CutChoice& cuts, Goal& goal);

  const std::vector<Ladder>* ladders_;
  Row likely_loss_;
  Row small_loss_ = 1;
  Row start_ = 0;
  bool is_following_ = false;
  /// By fork. They never rise.
  RowList losses_;
  /// By fork and ladder: the rule's rung, and how many of the goal's cases on it may be covered.
  std::vector<std::int32_t> bounds_;
  std::vector<std::int32_t> spares_;
  /// By fork: its ladder, and where its `tie_breakers_` end.
  RowList chosen_;
  RowList tie_ends_;
  /// Cases but for which a rival's block might be smaller than the chosen one.
  RowList tie_breakers_;
  /// The number of forks up to the end, or 0 while there is no end.
  std::size_t length_ = 0;
  /// No value loses fewer cases than this at any fork.
  std::int64_t value_loss_ = 0;
  SparseRows end_;
  std::vector<std::int32_t> rungs_;
};

}  // namespace aq
