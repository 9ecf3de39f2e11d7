#pragma once

#include <cstddef>
#include <deque>
#include <vector>

#include "induce/lem2/route.hpp"
#include "induce/lem2/search.hpp"

namespace aq {

/// Goals that the next rule is sure to reach, each at most half the one before. A rule grown from
/// one of them gets the same pairs as one grown from the first, which is all the uncovered cases.
/// Only the order of the pairs that lead there is lost.
class Stages {
 public:
  /// Unless `shortcuts`, there is only ever the first.
  Stages(const Pairs& pairs, const RowSet& positives, bool single_steps, bool shortcuts);

  std::size_t uncovered() const { return uncovered_count_; }
  std::size_t size() const { return stages_.size(); }
  /// A stage's search, at the start of a rule.
  PairSearch& resume(std::size_t index);
  /// Takes a rule's cases from the uncovered ones. Returns how many went.
  std::size_t cover(const SparseRows& matched);

 private:
  struct Stage {
    PairSearch search;
    /// To the next stage or, in the last, that of the rule being grown.
    Route route;
    /// The rule that it was made for.
    std::size_t since = 0;
    /// While the stages after it do not last, it looks for one less and less often.
    std::size_t failures = 0;
    std::size_t next_try = 0;
  };

  void add(PairSearch search, Row likely_loss);
  void revise();

  const std::vector<Ladder>& ladders_;
  bool shortcuts_;
  RowSet uncovered_;
  std::size_t uncovered_count_;
  std::deque<Stage> stages_;
  std::size_t rules_ = 0;
  SparseRows covered_;
};

}  // namespace aq
