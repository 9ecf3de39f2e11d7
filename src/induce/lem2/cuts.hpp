#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "induce/lem2/goal.hpp"
#include "induce/lem2/pairs.hpp"

namespace aq {

/// Finds the side of a cut that covers most of the goal. On each ladder that is the tightest pair
/// below the rule's present one, so a step is a comparison a ladder and not a pass over the goal.
class CutChoice {
 public:
  CutChoice(const Pairs& pairs, const SparseRows& uncovered);

  /// Starts a rule, once `covered` has been taken from the uncovered cases to leave `uncovered`.
  void start(const SparseRows& covered, const SparseRows& uncovered);
  Candidate best(const Goal& goal);
  /// Adds the last best() to the rule, and erases from the goal the cases outside its block.
  void take(Goal& goal);
  /// For cases that left the goal in another way.
  void remove(const SparseRows& cases);

 private:
  /// What changes as a rule grows. The first five have a lane for each ladder, and padding.
  struct State {
    /// The rule's rung. Any further pair loses the cases on it or above it.
    std::vector<std::int32_t> bounds;
    std::vector<std::int32_t> losses;
    /// The highest rung below the bound that a case of the goal is on, and its pair's block size.
    std::vector<std::int32_t> nexts;
    std::vector<std::int32_t> sizes;
    /// Whether a case on the next rung has gone.
    std::vector<std::int32_t> shaken;
    /// In each ladder's order, where the cases to lose start, and where those to keep.
    std::vector<Row> losers;
    std::vector<Row> keepers;
    std::vector<std::uint8_t> in_goal;
  };

  void list_cases(const SparseRows& uncovered);
  void sort_cases(std::size_t ladder);
  const Row* order(std::size_t ladder) const { return &orders_[ladder * (positions_.size() + 1)]; }
  std::int32_t rung(Row member, std::size_t ladder) const {
    return rungs_[member * lanes_ + ladder];
  }
  std::int32_t offered_rung(std::size_t ladder) const;
  void tighten(std::size_t ladder, std::int32_t bound);
  void find_next(std::size_t ladder);
  void remove_leaving(std::size_t cases);

  const std::vector<Ladder>& ladders_;
  std::size_t lanes_;
  /// The cases are numbered afresh here, as members. One more, below every rung, ends each order.
  RowList positions_;
  /// By position. Only the members' places are ever written, so a small class pays for no more.
  std::unique_ptr<Row[]> members_;
  std::vector<std::int32_t> rungs_;
  /// For each ladder, the members from the highest rung down.
  std::vector<Row> orders_;
  State at_start_;
  State now_;
  std::size_t chosen_ = 0;
  RowList leaving_;
  std::vector<Row> buckets_;
};

}  // namespace aq
