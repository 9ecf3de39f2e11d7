#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "induce/lem2/goal.hpp"
#include "induce/lem2/pairs.hpp"

namespace aq {

/// Finds the common value that covers most of the goal. A goal only shrinks, so an old count is a
/// bound, and a value is counted again only when that comes near the best. It is then a
/// contender; until then it is in reserve.
class ValueChoice {
 public:
  ValueChoice(const Pairs& pairs, const SparseRows& uncovered);

  /// Starts a rule, once `covered` has been taken from the uncovered cases.
  void start(const SparseRows& covered, const Goal& goal);
  /// Replaces `best` if a value beats it. Returns whether one did.
  bool improve(Candidate& best, Goal& goal);
  /// No value covers more of the goal.
  Row bound() const { return bound_; }
  /// A rule takes one value of an attribute, even where LERS's `*` would let a case have two.
  void take(std::uint32_t attribute);

 private:
  struct Tally {
    const Pair* pair;
    /// Null unless this is exactly the pair's block.
    const Word* bitset;
    Row count;
    std::uint32_t attribute;
  };

  /// Leaves in `counts_` how many of `cases` each has.
  void count(std::span<const Tally> tallies, const SparseRows& cases);
  void recount(std::span<Tally> tallies, const SparseRows& goal);
  void call_up(Row least, Goal& goal);
  const Tally* leader() const;

  const Pairs& pairs_;
  std::vector<std::uint8_t> taken_;
  /// Counted on all the uncovered cases.
  std::vector<Tally> at_start_;
  /// The contenders were counted on a goal of `counted_at_` cases. No count of a contender is above
  /// `bound_`, and none in reserve above `reserve_bound_`.
  std::vector<Tally> contenders_;
  std::vector<Tally> reserve_;
  Row counted_at_ = 0;
  Row bound_ = 0;
  Row reserve_bound_ = 0;
  /// The size of the goal that the counts in reserve are true of.
  Row started_at_ = 0;

  std::vector<const Word*> bitsets_;
  std::vector<std::uint32_t> counts_;
  SparseRows scratch_;
};

}  // namespace aq
