#include "induce/lem2/cuts.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "aq/core/dispatch.hpp"

namespace aq {
namespace {

constexpr std::size_t lane_width = Listing::lane_width;
/// Stands for the loss of a ladder that has no pair left, so that it is never the least.
constexpr std::int32_t exhausted = std::numeric_limits<std::int32_t>::max();
/// Stands for a block size that must be found again. It wins every tie, and is found when it does.
constexpr std::int32_t stale = 0;
/// A run of fewer cases does not repay looking for it.
constexpr Row short_run = 4;
constexpr std::size_t most_patience = 32;
/// A ladder whose loss is at most about this much greater contests a run.
constexpr Row near_loss = 32;

/// Takes cases off every ladder: off its loss, or off its next rung, which may then be empty.
AQ_DISPATCHED void step_off(RowSpan members, const std::int32_t* __restrict rungs,
                            std::size_t vectors, const std::int32_t* __restrict bounds,
                            const std::int32_t* __restrict nexts, std::int32_t* __restrict losses,
                            std::int32_t* __restrict sizes) {
  const std::size_t lanes = vectors * lane_width;
  for (const Row member : members) {
    for (std::size_t i = 0; i < lanes; ++i) {
      const std::int32_t rung = rungs[member * lanes + i];
      losses[i] -= rung >= bounds[i] ? 1 : 0;
      sizes[i] &= rung == nexts[i] ? stale : ~stale;
    }
  }
}

/// The first lane with the least loss and, among those, the least size.
AQ_DISPATCHED std::int32_t best_lane(std::size_t vectors, const std::int32_t* losses,
                                     const std::int32_t* sizes) {
  const auto lanes = static_cast<std::int32_t>(vectors * lane_width);
  const auto unless_equal = [](std::int32_t a, std::int32_t b) { return a == b ? 0 : exhausted; };
  std::int32_t loss = exhausted;
  std::int32_t size = exhausted;
  std::int32_t lane = exhausted;
  for (std::int32_t i = 0; i < lanes; ++i) loss = std::min(loss, losses[i]);
  for (std::int32_t i = 0; i < lanes; ++i) {
    size = std::min(size, sizes[i] | unless_equal(losses[i], loss));
  }
  for (std::int32_t i = 0; i < lanes; ++i) {
    lane = std::min(lane, i | unless_equal(losses[i], loss) | unless_equal(sizes[i], size));
  }
  return lane;
}

}  // namespace

CutChoice::CutChoice(const Pairs& pairs, Listing uncovered)
    : ladders_(pairs.ladders()), listing_(std::move(uncovered)), tied_(ladders_.size()) {
  if (!ladders_.empty()) start_listing();
}

void CutChoice::start_listing() {
  wasted_ = 0;
  leaving_.resize(listing_.size() + 1);
  for (auto* lanes : {&now_.bounds, &now_.nexts, &now_.sizes}) {
    lanes->assign(listing_.lanes(), 0);
  }
  now_.losses.assign(listing_.lanes(), exhausted);
  now_.losers.assign(ladders_.size(), 0);
  now_.keepers.assign(ladders_.size(), 0);
  now_.marks.assign(ladders_.size(), 0);
  now_.standings.assign(listing_.size() + 1, in_goal);
  for (std::size_t ladder = 0; ladder < ladders_.size(); ++ladder) {
    now_.bounds[ladder] = static_cast<std::int32_t>(ladders_[ladder].top());
  }
  for (std::size_t ladder = 0; ladder < ladders_.size(); ++ladder) {
    tighten(ladder, now_.bounds[ladder]);
  }
  at_start_ = now_;
}

void CutChoice::start(const SparseRows& covered, const SparseRows& uncovered) {
  if (ladders_.empty()) return;
  wasted_ += listing_.size() - uncovered.count();
  // Listing a case on one ladder costs about as much as walking past it in one rule.
  if (wasted_ > ladders_.size() * (uncovered.count() + 64)) {
    listing_ = Listing(listing_, uncovered);
    return start_listing();
  }
  now_ = at_start_;
  remove(covered);
  at_start_ = now_;
}

/// The two sides of an attribute must leave a value between them, even where the goal has only
/// LERS's `*` and `-`.
inline std::int32_t CutChoice::offered_rung(std::size_t ladder) const {
  const auto top = static_cast<std::int32_t>(ladders_[ladder].top());
  return std::max(now_.nexts[ladder], top - now_.bounds[ladder ^ 1U]);
}

std::size_t CutChoice::leader() const {
  return best_lane(listing_.lanes() / lane_width, now_.losses.data(), now_.sizes.data());
}

Candidate CutChoice::best(const Goal& goal) {
  if (ladders_.empty()) return {};
  Row loss = 0;
  while (true) {
    chosen_ = leader();
    loss = now_.losses[chosen_];
    if (loss >= goal.size()) return {};
    if (now_.sizes[chosen_] != stale) break;
    // Listed first: a branch on each ladder would be mispredicted.
    std::size_t count = 0;
    for (std::size_t ladder = chosen_; ladder < ladders_.size(); ++ladder) {
      tied_[count] = static_cast<Row>(ladder);
      count += ((now_.losses[ladder] ^ loss) | now_.sizes[ladder]) == stale ? 1 : 0;
    }
    for (std::size_t i = 0; i < count; ++i) find_next(tied_[i]);
  }
  const Pair pair = ladders_[chosen_].pair(offered_rung(chosen_));
  if (const std::size_t other = chosen_ ^ 1U;
      now_.losses[other] == now_.losses[chosen_] && now_.sizes[other] == now_.sizes[chosen_]) {
    const Pair twin = ladders_[other].pair(offered_rung(other));
    if (twin.precedes(pair)) {
      chosen_ = other;
      return {twin, goal.size() - loss};
    }
  }
  return {pair, goal.size() - loss};
}

void CutChoice::take(Pair& pair, Goal& goal, Row rival, Row negative, Row most_loss) {
  const Ladder& ladder = ladders_[chosen_];
  if (now_.losses[chosen_] > 0) {
    const Entry* const entries = listing_.order(chosen_);
    const auto loss = static_cast<std::size_t>(now_.losses[chosen_]);
    for (std::size_t i = now_.losers[chosen_], found = 0; found < loss; ++i) {
      leaving_[found] = entries[i].member();
      found += now_.standings[entries[i].member()] & in_goal;
    }
    goal.erase({leaving_.data(), loss}, listing_.positions());
    remove_leaving(loss);
  }
  if (expects_run() && goal.size() - 1 > rival) {
    const Row past_other_side = ladder.top() + 1 - now_.bounds[chosen_ ^ 1U];
    const Row lowest = std::max(ladder.rung(negative), past_other_side);
    const Row gone =
        run_down(goal.size() - 1 - rival, most_loss, static_cast<std::int32_t>(lowest));
    patience_ = gone < short_run ? std::min(2 * patience_, most_patience) : 1;
    goal.erase({leaving_.data(), gone}, listing_.positions());
    remove_run(gone);
    pair = ladder.pair(offered_rung(chosen_));
  }
  tighten(chosen_, offered_rung(chosen_));
  if (ladder.has_wild_cells()) find_next(chosen_ ^ 1U);
}

/// Looks less and less often while runs turn out short.
bool CutChoice::expects_run() {
  streak_ = std::exchange(last_taken_, chosen_) == chosen_ ? streak_ + 1 : 0;
  return streak_ > 0 && streak_ % patience_ == 0;
}

/// The most cases that the chosen ladder may lose at a step and still beat all the others.
Row CutChoice::allowance() {
  now_.losses[chosen_] = exhausted;
  const std::size_t second = leader();
  const bool wins_tie = now_.sizes[chosen_] < now_.sizes[second];
  return std::max(now_.losses[second] - (wins_tie ? 0 : 1), 0);
}

/// Flags the cases that the other ladders' offers rest on, as contested where the loss is near
/// `allowed`. Returns how many cases may go before any other loss could come down to that.
Row CutChoice::watch_rivals(Row allowed) {
  Row margin = exhausted;
  for (std::size_t ladder = 0; ladder < ladders_.size(); ++ladder) {
    if (ladder == chosen_) continue;
    const Row lead = now_.losses[ladder] - allowed;
    const bool is_near = lead <= near_loss + allowed;
    const std::uint8_t flags = is_near ? watched | contested : watched;
    const auto mark = [flags, standings = now_.standings.data()](Entry entry) {
      standings[entry.member()] |= (standings[entry.member()] & in_goal) * flags;
    };
    const Entry* const entries = listing_.order(ladder);
    mark(entries[now_.keepers[ladder]]);
    if (!is_near) margin = std::min(margin, lead - 1);
    if (now_.marks[ladder] >= flags) continue;
    now_.marks[ladder] = flags;
    std::for_each(entries + now_.losers[ladder], entries + now_.keepers[ladder], mark);
  }
  return margin;
}

/// Lists in `leaving_` whole rungs of the chosen ladder, none below `lowest` and at most `most`
/// cases, for as long as each would be the best choice. Most of a large goal goes this way.
Row CutChoice::run_down(Row most, Row most_loss, std::int32_t lowest) {
  std::int64_t allowed = std::min(allowance(), most_loss);
  if (allowed == 0 || now_.nexts[chosen_] < lowest) return 0;
  most = std::min(most, watch_rivals(static_cast<Row>(allowed)));
  const std::uint8_t* const standings = now_.standings.data();
  Row* const leaving = leaving_.data();
  const Entry* entry = listing_.order(chosen_) + now_.keepers[chosen_];
  std::int64_t on_rung = 0;
  std::int64_t found = 0;
  for (;; ++entry) {
    const std::uint8_t standing = standings[entry->member()];
    leaving[found] = entry->member();
    found += standing & in_goal;
    on_rung += standing & in_goal;
    // A contested case may take one from a rival's loss, and win it the tie as well.
    allowed -= standing & contested;
    if (on_rung > allowed || found > most) break;
    on_rung &= static_cast<std::int64_t>(entry->ends_rung()) - 1;
  }
  const auto gone = static_cast<Row>(found - on_rung);
  const auto is_high = [&](Row member) { return listing_.rung(member, chosen_) >= lowest; };
  if (gone == 0 || !is_high(leaving[gone - 1])) {
    return static_cast<Row>(std::partition_point(leaving, leaving + gone, is_high) - leaving);
  }
  while (!entry[-1].ends_rung()) --entry;
  now_.keepers[chosen_] = static_cast<Row>(entry - listing_.order(chosen_));
  return gone;
}

void CutChoice::remove(const SparseRows& cases) {
  if (ladders_.empty()) return;
  cases.for_each([this, leaving = leaving_.data()](Row position) mutable {
    *leaving++ = listing_.member(position);
  });
  remove_leaving(cases.count());
}

/// Only the watched cases need be taken off the other ladders.
void CutChoice::remove_run(std::size_t cases) {
  std::uint8_t* const standings = now_.standings.data();
  Row* const leaving = leaving_.data();
  std::size_t kept = 0;
  for (const Row member : RowSpan(leaving, cases)) {
    leaving[kept] = member;
    kept += std::exchange(standings[member], 0) / watched;
  }
  remove_leaving(kept);
  find_next(chosen_);
}

void CutChoice::remove_leaving(std::size_t cases) {
  const RowSpan leaving(leaving_.data(), cases);
  for (const Row member : leaving) now_.standings[member] = 0;
  step_off(leaving, listing_.rungs(), listing_.lanes() / lane_width, now_.bounds.data(),
           now_.nexts.data(), now_.losses.data(), now_.sizes.data());
}

/// The goal must have no case above the present bound, unless this is the first.
void CutChoice::tighten(std::size_t ladder, std::int32_t bound) {
  const Entry* const entries = listing_.order(ladder);
  const std::uint8_t* const standings = now_.standings.data();
  Row keeper = now_.losers[ladder] = now_.keepers[ladder];
  std::int32_t loss = 0;
  while (listing_.rung(entries[keeper].member(), ladder) >= bound) {
    for (bool is_last = false; !is_last; ++keeper) {
      loss += standings[entries[keeper].member()] & in_goal;
      is_last = entries[keeper].ends_rung();
    }
  }
  now_.keepers[ladder] = keeper;
  now_.bounds[ladder] = bound;
  now_.losses[ladder] = loss;
  now_.marks[ladder] = 0;
  find_next(ladder);
}

void CutChoice::find_next(std::size_t ladder) {
  const Entry* const entries = listing_.order(ladder);
  Row keeper = now_.keepers[ladder];
  while (now_.standings[entries[keeper].member()] == 0) ++keeper;
  now_.keepers[ladder] = keeper;
  now_.nexts[ladder] = listing_.rung(entries[keeper].member(), ladder);
  const std::int32_t offered = offered_rung(ladder);
  if (now_.nexts[ladder] < 0 || offered >= now_.bounds[ladder]) {
    now_.losses[ladder] = exhausted;
  } else {
    now_.sizes[ladder] = static_cast<std::int32_t>(ladders_[ladder].size(offered));
  }
}

}  // namespace aq
