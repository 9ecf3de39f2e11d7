#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "induce/lem2_goal.hpp"
#include "induce/lem2_pairs.hpp"

namespace aq {

/// Finds the value that covers most of the goal. A goal only shrinks, so an old count is a bound,
/// and values are counted again only when the best of them could beat a cut.
class ValueChoice {
 public:
  /// `goal` is the whole of what the concept has to cover.
  ValueChoice(const Pairs& pairs, Goal& goal);

  /// Starts a rule on the goal that earlier rules have left.
  void start(const Goal& goal);
  /// Replaces `best` if a value beats it. Returns whether one did.
  bool improve(Candidate& best, Goal& goal);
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

  Candidate best_common(Goal& goal);
  void recount_common(const SparseRows& goal);
  Candidate best_rare(Goal& goal);
  template <class Visit>
  void tally_rare(Goal& goal, Visit&& visit);

  const Pairs& pairs_;
  std::vector<bool> taken_;

  /// Those that touch the concept, and those still open to this rule, in order of precedence.
  std::vector<Tally> common_;
  std::vector<Tally> open_;
  Row common_bound_ = 0;
  /// The size of the goal that the counts are true of.
  Row counted_at_ = 0;

  /// Ranked by their counts in the whole concept. Those before `first_rare_` are used up.
  std::vector<Candidate> rare_;
  std::size_t first_rare_ = 0;
  Row rare_bound_ = 0;

  std::vector<const Word*> bitsets_;
  std::vector<std::uint32_t> counts_;
  std::vector<Row> rare_counts_;
  std::vector<Row> touched_;
  SparseRows scratch_;
};

}  // namespace aq
