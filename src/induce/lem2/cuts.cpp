#include "induce/lem2/cuts.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

#include "aq/core/dispatch.hpp"

namespace aq {
namespace {

constexpr std::size_t lane_width = 8;
/// The loss of a ladder with no pair left: more than any goal, however many cases then leave.
constexpr std::int32_t exhausted = std::numeric_limits<std::int32_t>::max();
constexpr std::size_t few_cases = 200;

/// Takes cases off every ladder. Returns whether some ladder was shaken.
AQ_DISPATCHED bool step_off(RowSpan members, const std::int32_t* __restrict rungs,
                            std::size_t vectors, const std::int32_t* __restrict bounds,
                            const std::int32_t* __restrict nexts, std::int32_t* __restrict losses,
                            std::int32_t* __restrict shaken) {
  const std::size_t lanes = vectors * lane_width;
  for (const Row member : members) {
    for (std::size_t i = 0; i < lanes; ++i) {
      const std::int32_t rung = rungs[member * lanes + i];
      losses[i] -= rung >= bounds[i] ? 1 : 0;
      shaken[i] |= rung == nexts[i] ? 1 : 0;
    }
  }
  std::int32_t any = 0;
  for (std::size_t i = 0; i < lanes; ++i) any |= shaken[i];
  return any != 0;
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

CutChoice::CutChoice(const Pairs& pairs, const SparseRows& uncovered)
    : ladders_(pairs.ladders()),
      lanes_((ladders_.size() + lane_width - 1) / lane_width * lane_width) {
  if (ladders_.empty()) return;
  members_ = std::make_unique_for_overwrite<Row[]>(pairs.cases().size());
  list_cases(uncovered);
}

void CutChoice::list_cases(const SparseRows& uncovered) {
  positions_.clear();
  positions_.reserve(uncovered.count());
  uncovered.for_each([this](Row position) {
    members_[position] = static_cast<Row>(positions_.size());
    positions_.push_back(position);
  });
  const std::size_t members = positions_.size() + 1;
  rungs_.assign(members * lanes_, -1);
  leaving_.resize(members);
  orders_.resize(members * ladders_.size());
  for (auto* lanes : {&now_.bounds, &now_.nexts, &now_.sizes, &now_.shaken}) {
    lanes->assign(lanes_, 0);
  }
  now_.losses.assign(lanes_, exhausted);
  now_.losers.assign(ladders_.size(), 0);
  now_.keepers.assign(ladders_.size(), 0);
  now_.in_goal.assign(members, 1);
  for (std::size_t ladder = 0; ladder < ladders_.size(); ++ladder) {
    now_.bounds[ladder] = static_cast<std::int32_t>(ladders_[ladder].top());
  }
  for (std::size_t ladder = 0; ladder < ladders_.size(); ++ladder) {
    sort_cases(ladder);
    tighten(ladder, now_.bounds[ladder]);
  }
  at_start_ = now_;
}

/// By counting, unless the ladder is far longer than the list, as it is for a small class.
void CutChoice::sort_cases(std::size_t ladder) {
  const auto size = static_cast<Row>(positions_.size());
  const std::span<Row> order(&orders_[ladder * (size + 1)], size + 1);
  const Row highest = ladders_[ladder].top() + 1;
  for (Row member = 0; member < size; ++member) {
    rungs_[member * lanes_ + ladder] =
        static_cast<std::int32_t>(ladders_[ladder].rung(positions_[member]));
  }
  if (highest > 32 * std::size_t{size}) {
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, std::greater{}, [&](Row member) { return rung(member, ladder); });
    return;
  }
  buckets_.assign(highest + 2, 0);
  for (Row member = 0; member < size; ++member) ++buckets_[highest - rung(member, ladder) + 1];
  std::partial_sum(buckets_.begin(), buckets_.end(), buckets_.begin());
  for (Row member = 0; member < size; ++member) {
    order[buckets_[highest - rung(member, ladder)]++] = member;
  }
  order[size] = size;
}

void CutChoice::start(const SparseRows& covered, const SparseRows& uncovered) {
  if (ladders_.empty()) return;
  if (positions_.size() > std::max(few_cases, 3 * uncovered.count())) return list_cases(uncovered);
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

Candidate CutChoice::best(const Goal& goal) {
  if (ladders_.empty()) return {};
  chosen_ = best_lane(lanes_ / lane_width, now_.losses.data(), now_.sizes.data());
  const auto loss = static_cast<Row>(now_.losses[chosen_]);
  if (loss >= goal.size()) return {};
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

void CutChoice::take(Goal& goal) {
  const std::int32_t bound = offered_rung(chosen_);
  if (now_.losses[chosen_] > 0) {
    const Row* const members = order(chosen_);
    const auto loss = static_cast<std::size_t>(now_.losses[chosen_]);
    for (std::size_t i = now_.losers[chosen_], found = 0; found < loss; ++i) {
      leaving_[found] = members[i];
      found += now_.in_goal[members[i]];
    }
    for (std::size_t i = 0; i < loss; ++i) goal.erase(positions_[leaving_[i]]);
    remove_leaving(loss);
  }
  tighten(chosen_, bound);
  if (ladders_[chosen_].has_wild_cells()) find_next(chosen_ ^ 1U);
}

void CutChoice::remove(const SparseRows& cases) {
  if (ladders_.empty()) return;
  cases.for_each([members = members_.get(), leaving = leaving_.data()](Row position) mutable {
    *leaving++ = members[position];
  });
  remove_leaving(cases.count());
}

void CutChoice::remove_leaving(std::size_t cases) {
  const RowSpan leaving(leaving_.data(), cases);
  for (const Row member : leaving) now_.in_goal[member] = 0;
  if (!step_off(leaving, rungs_.data(), lanes_ / lane_width, now_.bounds.data(), now_.nexts.data(),
                now_.losses.data(), now_.shaken.data())) {
    return;
  }
  // Listed first: a branch on each flag would be mispredicted.
  std::int32_t* const shaken = now_.shaken.data();
  std::size_t count = 0;
  for (std::size_t ladder = 0, ladders = ladders_.size(); ladder < ladders; ++ladder) {
    const std::int32_t flag = std::exchange(shaken[ladder], 0);
    shaken[count] = static_cast<std::int32_t>(ladder);
    count += flag;
  }
  for (std::size_t i = 0; i < count; ++i) find_next(shaken[i]);
  std::fill_n(shaken, std::min(count + 1, lanes_), 0);
}

/// The goal must have no case above the present bound, unless this is the first.
void CutChoice::tighten(std::size_t ladder, std::int32_t bound) {
  const Row* const members = order(ladder);
  Row keeper = now_.losers[ladder] = now_.keepers[ladder];
  std::int32_t loss = 0;
  for (; rung(members[keeper], ladder) >= bound; ++keeper) loss += now_.in_goal[members[keeper]];
  now_.keepers[ladder] = keeper;
  now_.bounds[ladder] = bound;
  now_.losses[ladder] = loss;
  find_next(ladder);
}

void CutChoice::find_next(std::size_t ladder) {
  const Row* const members = order(ladder);
  Row keeper = now_.keepers[ladder];
  while (now_.in_goal[members[keeper]] == 0) ++keeper;
  now_.keepers[ladder] = keeper;
  now_.nexts[ladder] = rung(members[keeper], ladder);
  const std::int32_t offered = offered_rung(ladder);
  if (now_.nexts[ladder] < 0 || offered >= now_.bounds[ladder]) {
    now_.losses[ladder] = exhausted;
  } else {
    now_.sizes[ladder] = static_cast<std::int32_t>(ladders_[ladder].size(offered));
  }
}

}  // namespace aq
