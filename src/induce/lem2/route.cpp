#include "induce/lem2/route.hpp"

#include <algorithm>
#include <limits>
#include <span>

#include "aq/core/dispatch.hpp"

namespace aq {
namespace {

/// A smaller goal is peeled faster than it is listed.
constexpr Row least_to_follow = 1024;
/// With more forks than this, one of them is soon lost.
constexpr std::size_t most_forks = 512;

/// Takes a case off each fork whose goal it is in. Returns whether all could spare it.
AQ_DISPATCHED bool spare_case(std::span<const std::int32_t> rungs,
                              std::span<const std::int32_t> bounds,
                              std::int32_t* __restrict spares) {
  std::int32_t signs = 0;
  for (std::size_t first = 0; first < bounds.size(); first += rungs.size()) {
    std::int32_t below = 0;
    for (std::size_t i = 0; i < rungs.size(); ++i) below |= bounds[first + i] - rungs[i];
    if (below < 0) break;
    for (std::size_t i = 0; i < rungs.size(); ++i) {
      signs |= spares[first + i] -= rungs[i] == bounds[first + i] ? 1 : 0;
    }
  }
  return signs >= 0;
}

}  // namespace

void Route::start(Row cases) {
  start_ = cases;
  is_following_ = cases >= least_to_follow && !ladders_->empty();
  small_loss_ = std::max<Row>(likely_loss_ * 2 / 3, 1);
  losses_.clear();
  length_ = 0;
}

/// The route ends at the greatest loss between a half and a third of the goal.
void Route::add_cut(const CutChoice& cuts, Goal& goal, Row rival) {
  is_following_ = goal.size() > start_ / 3 && losses_.size() < most_forks;
  if (is_following_ && cuts.loss(cuts.chosen()) > small_loss_) add_fork(cuts, goal);
  // A value loses no more of a later goal than of an earlier one.
  value_loss_ = std::max(value_loss_, std::int64_t{goal.size()} - rival);
}

void Route::add_fork(const CutChoice& cuts, Goal& goal) {
  const Row loss = cuts.loss(cuts.chosen());
  while (!losses_.empty() && losses_.back() < loss) losses_.pop_back();
  const std::size_t fork = losses_.size();
  losses_.push_back(loss);
  if (length_ > 0 && length_ <= fork) return;
  length_ = 0;
  if (goal.size() <= start_ / 2) {
    length_ = fork + 1;
    end_ = goal.cases();
    value_loss_ = 0;
  }
  const std::size_t count = ladders_->size();
  bounds_.resize((fork + 1) * count);
  spares_.resize(bounds_.size());
  chosen_.resize(fork);
  chosen_.push_back(static_cast<Row>(cuts.chosen()));
  tie_ends_.resize(fork);
  tie_breakers_.resize(fork > 0 ? tie_ends_.back() : 0);
  for (std::size_t ladder = 0; ladder < count; ++ladder) {
    const auto lead = static_cast<std::int32_t>(cuts.loss(ladder) - loss);
    const bool may_tie = lead == 0 || (lead == 1 && cuts.has_larger_block(ladder));
    if (may_tie && ladder != cuts.chosen()) tie_breakers_.push_back(cuts.first_kept(ladder));
    bounds_[fork * count + ladder] = cuts.bound(ladder);
    spares_[fork * count + ladder] = may_tie ? lead : lead - 1;
  }
  tie_ends_.push_back(static_cast<Row>(tie_breakers_.size()));
}

bool Route::finish() {
  is_following_ = false;
  if (length_ == 0) {
    likely_loss_ /= 2;
    return false;
  }
  likely_loss_ = losses_[length_ - 1];
  // A cut that comes to lose less is only taken sooner, before the next fork with its old loss.
  for (std::size_t fork = 0; fork + 1 < length_; ++fork) {
    if (losses_[fork + 1] < losses_[fork]) continue;
    spares_[fork * ladders_->size() + chosen_[fork]] = std::numeric_limits<std::int32_t>::max();
  }
  return true;
}

bool Route::survives(const SparseRows& covered) {
  value_loss_ -= static_cast<std::int64_t>(covered.count());
  bool is_sound = value_loss_ > losses_.front();
  rungs_.resize(ladders_->size());
  covered.for_each([&](Row position) {
    is_sound = is_sound && std::ranges::count(tie_breakers_, position) == 0;
    if (!is_sound) return;
    std::ranges::transform(*ladders_, rungs_.begin(), [position](const Ladder& ladder) {
      return static_cast<std::int32_t>(std::min(ladder.rung(position), ladder.top()));
    });
    is_sound = spare_case(rungs_, bounds_, spares_.data());
  });
  return is_sound;
}

}  // namespace aq
