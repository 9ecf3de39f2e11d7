#include "induce/lem2/search.hpp"

#include <algorithm>

namespace aq {

PairSearch::PairSearch(const Pairs& pairs, const RowSet& positives, bool single_steps)
    : pairs_(pairs),
      single_steps_(single_steps),
      uncovered_(positives),
      goal_(pairs.cases().size()),
      values_(pairs, uncovered_),
      rare_(pairs),
      cuts_(pairs, uncovered_) {
  goal_.assign(uncovered_);
  values_.start({}, goal_);
  rare_.start(goal_);
}

std::optional<Pair> PairSearch::take_best(Row negative) {
  Candidate best = cuts_.best(goal_);
  const bool is_common_value = values_.improve(best, goal_);
  if (rare_.improve(best, goal_) || is_common_value) {
    take_value(best);
  } else if (best.count > 0) {
    const Row rival = single_steps_ ? goal_.size() : std::max(values_.bound(), rare_.bound());
    cuts_.take(best.pair, goal_, rival, negative);
  } else {
    return std::nullopt;
  }
  return best.pair;
}

void PairSearch::take_value(const Candidate& value) {
  values_.take(value.pair.selector.attribute);
  rare_.take(value, goal_);
  if (value.count == goal_.size()) return;
  pairs_.narrow(goal_.cases(), value.pair, gone_);
  goal_.split(gone_);
  cuts_.remove(gone_);
}

std::size_t PairSearch::cover(const SparseRows& matched) {
  goal_.assign(uncovered_);
  gone_.clear();
  for (auto [bits, index] : matched.chunks()) gone_.append(goal_.erase(bits, index), index);
  uncovered_ = goal_.cases();
  if (!uncovered_.empty()) {
    cuts_.start(gone_, uncovered_);
    values_.start(gone_, goal_);
    rare_.start(goal_);
  }
  return gone_.count();
}

}  // namespace aq
