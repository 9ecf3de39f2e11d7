#include "induce/lem2/search.hpp"

#include <algorithm>
#include <utility>

namespace aq {

PairSearch::PairSearch(const Pairs& pairs, SparseRows uncovered, Listing listing, bool single_steps)
    : pairs_(pairs),
      single_steps_(single_steps),
      uncovered_(std::move(uncovered)),
      goal_(pairs.cases().size()),
      values_(pairs, uncovered_),
      rare_(pairs),
      cuts_(pairs, std::move(listing)) {}

void PairSearch::start(const RowSet& uncovered) {
  gone_.assign_common(uncovered_, uncovered.words().data(), ~Word{0});
  uncovered_.assign_common(uncovered_, uncovered.words().data(), 0);
  goal_.assign(uncovered_);
  cuts_.start(gone_, uncovered_);
  values_.start(gone_, goal_);
  rare_.start(goal_);
  route_ = nullptr;
}

std::optional<Pair> PairSearch::take_best(Row negative) {
  Candidate best = cuts_.best(goal_);
  const bool is_common_value = values_.improve(best, goal_);
  if (rare_.improve(best, goal_) || is_common_value) {
    take_value(best);
  } else if (best.count > 0) {
    const Row rival = std::max(values_.bound(), rare_.bound());
    const bool is_followed = route_ != nullptr && route_->is_following();
    if (is_followed) route_->add_cut(cuts_, goal_, rival);
    cuts_.take(best.pair, goal_, single_steps_ ? goal_.size() : rival, negative,
               is_followed ? route_->small_loss() : goal_.size());
  } else {
    return std::nullopt;
  }
  return best.pair;
}

void PairSearch::take_value(const Candidate& value) {
  // The values that cover the whole of the first goal are taken before any fork.
  if (route_ != nullptr && value.count < uncovered_.count()) route_->stop();
  values_.take(value.pair.selector.attribute);
  rare_.take(value, goal_);
  if (value.count == goal_.size()) return;
  pairs_.narrow(goal_.cases(), value.pair, gone_);
  goal_.split(gone_);
  cuts_.remove(gone_);
}

}  // namespace aq
