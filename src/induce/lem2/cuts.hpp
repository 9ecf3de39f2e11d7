#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "induce/lem2/goal.hpp"
#include "induce/lem2/listing.hpp"

namespace aq {

/// Finds the side of a cut that covers most of the goal. On each ladder that is the tightest pair
/// below the rule's present one, so a step is a comparison a ladder and not a pass over the goal.
class CutChoice {
 public:
  CutChoice(const Pairs& pairs, Listing uncovered);

  const Listing& listing() const { return listing_; }

  /// Starts a rule, once `covered` has been taken from the uncovered cases to leave `uncovered`.
  void start(const SparseRows& covered, const SparseRows& uncovered);
  Candidate best(const Goal& goal);
  /// Erases from the goal the cases outside the block of `pair`, the last best(). Where the next
  /// choices are sure to be on its ladder too, makes them at once and leaves the last in `pair`.
  /// Each of those covers more than `rival` cases, loses at most `most_loss`, and is added to a
  /// rule that matches `negative`.
  void take(Pair& pair, Goal& goal, Row rival, Row negative, Row most_loss);
  /// For cases that left the goal in another way.
  void remove(const SparseRows& cases);

  /// The ladder of the last best(), and how each ladder stood then.
  std::size_t chosen() const { return chosen_; }
  Row loss(std::size_t ladder) const { return static_cast<Row>(now_.losses[ladder]); }
  std::int32_t bound(std::size_t ladder) const { return now_.bounds[ladder]; }
  /// Whether it is known to offer a larger block than the chosen one.
  bool has_larger_block(std::size_t ladder) const {
    return now_.sizes[ladder] > now_.sizes[chosen_];
  }
  /// A case of the goal on the rung that it offers, if that block's size is known.
  Row first_kept(std::size_t ladder) const {
    return listing_.positions()[listing_.order(ladder)[now_.keepers[ladder]].member()];
  }

 private:
  using Entry = Listing::Entry;

  /// The flags of a member, all clear once it has left the goal. Another ladder's offer may change
  /// if a watched one goes, and may become the best if a contested one does. The inner
  /// loops add flags up in place of branching, so the values matter: `in_goal` counts a case,
  /// `contested` is what one costs the lead, and `watched` is the highest.
  static constexpr std::uint8_t in_goal = 1;
  static constexpr std::uint8_t contested = 2;
  static constexpr std::uint8_t watched = 4;

  /// What changes as a rule grows. The first four have a lane for each ladder, and padding.
  struct State {
    /// The rule's rung, and the cases of the goal on it or above it: any further pair loses those.
    std::vector<std::int32_t> bounds;
    std::vector<std::int32_t> losses;
    /// The highest rung below the bound that a case of the goal is on, and its pair's block size.
    std::vector<std::int32_t> nexts;
    std::vector<std::int32_t> sizes;
    /// In each ladder's order, where the cases to lose start, and where those to keep.
    std::vector<Row> losers;
    std::vector<Row> keepers;
    /// The flags that each ladder has given its cases to lose.
    std::vector<std::uint8_t> marks;
    std::vector<std::uint8_t> standings;
  };

  void start_listing();
  std::size_t leader() const;
  std::int32_t offered_rung(std::size_t ladder) const;
  bool expects_run();
  Row allowance();
  Row watch_rivals(Row allowed);
  Row run_down(Row most, Row most_loss, std::int32_t lowest);
  void tighten(std::size_t ladder, std::int32_t bound);
  void find_next(std::size_t ladder);
  void remove_run(std::size_t cases);
  void remove_leaving(std::size_t cases);

  const std::vector<Ladder>& ladders_;
  /// The uncovered cases, and some that were until lately.
  Listing listing_;
  RowList tied_;
  State at_start_;
  State now_;
  std::size_t chosen_ = 0;
  /// The steps in a row on one ladder, and how many must pass before a run is looked for.
  std::size_t last_taken_ = 0;
  std::size_t streak_ = 0;
  std::size_t patience_ = 1;
  /// The covered members that rules have had to walk past since the cases were listed.
  std::size_t wasted_ = 0;
  RowList leaving_;
};

}  // namespace aq
