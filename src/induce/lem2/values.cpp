#include "induce/lem2/values.hpp"

#include <algorithm>
#include <utility>

namespace aq {

ValueChoice::ValueChoice(const Pairs& pairs, const SparseRows& uncovered)
    : pairs_(pairs),
      taken_(pairs.cases().attribute_count()),
      bitsets_(pairs.common().size()),
      counts_(bitsets_.size()) {
  at_start_.reserve(pairs.common().size());
  contenders_.reserve(pairs.common().size());
  for (const Pair& pair : pairs.common()) {
    at_start_.push_back({&pair, pairs.bitset(at_start_.size()), 0, pair.selector.attribute});
  }
  recount(at_start_, uncovered);
}

void ValueChoice::start(const SparseRows& covered, const Goal& goal) {
  count(at_start_, covered);
  reserve_bound_ = 0;
  std::size_t kept = 0;
  for (std::size_t i = 0; i < at_start_.size(); ++i) {
    const Row left = at_start_[i].count - counts_[i];
    at_start_[kept] = at_start_[i];
    at_start_[kept].count = left;
    kept += left > 0 ? 1 : 0;
    reserve_bound_ = std::max(reserve_bound_, left);
  }
  at_start_.resize(kept);
  reserve_ = at_start_;
  contenders_.clear();
  std::ranges::fill(taken_, 0);
  bound_ = reserve_bound_;
  started_at_ = counted_at_ = goal.size();
}

bool ValueChoice::improve(Candidate& best, Goal& goal) {
  if (bound_ == 0 || bound_ < best.count) return false;
  if (std::exchange(counted_at_, goal.size()) != goal.size()) recount(contenders_, goal.cases());
  const Tally* first = leader();
  const auto most = [&first] { return first != nullptr ? first->count : 0; };
  while (reserve_bound_ > 0 && reserve_bound_ >= std::max(most(), best.count)) {
    // A margin, so that the next steps need not come back.
    const Row near = most() > 0 ? most() : std::min(reserve_bound_, goal.size());
    call_up(goal.cases().chunks().size() <= 2 ? 0 : near - near / 4, goal);
    first = leader();
  }
  bound_ = std::max(most(), reserve_bound_);
  if (most() == 0 || most() < best.count) return false;
  const Candidate value = {*first->pair, first->count};
  if (!value.beats(best)) return false;
  best = value;
  return true;
}

void ValueChoice::take(std::uint32_t attribute) {
  taken_[attribute] = 1;
  std::size_t kept = 0;
  for (const Tally tally : contenders_) {
    contenders_[kept] = tally;
    kept += static_cast<std::size_t>(tally.attribute != attribute) & (tally.count > 0 ? 1U : 0U);
  }
  contenders_.resize(kept);
}

/// Makes contenders of the values in reserve that may cover `least` cases.
void ValueChoice::call_up(Row least, Goal& goal) {
  const std::size_t before = contenders_.size();
  std::size_t called = before;
  std::size_t kept = 0;
  Row bound = 0;
  contenders_.resize(before + reserve_.size());
  for (const Tally tally : reserve_) {
    const Row is_open = 1U - taken_[tally.attribute];
    const Row stays = is_open & (tally.count < least ? 1U : 0U);
    contenders_[called] = reserve_[kept] = tally;
    called += is_open - stays;
    kept += stays;
    bound = std::max(bound, stays * tally.count);
  }
  reserve_bound_ = bound;
  reserve_.resize(kept);
  contenders_.resize(called);
  if (goal.size() != started_at_) recount(std::span(contenders_).subspan(before), goal.cases());
}

/// Pairs::common() is in order of precedence, so a pair's index breaks a tie.
const ValueChoice::Tally* ValueChoice::leader() const {
  const Tally* first = nullptr;
  std::uint64_t highest = 0;
  for (const Tally& tally : contenders_) {
    const auto index = static_cast<std::uint32_t>(tally.pair - pairs_.common().data());
    const std::uint64_t merit = std::uint64_t{tally.count} << 32U | ~index;
    first = merit > highest ? &tally : first;
    highest = std::max(highest, merit);
  }
  return first;
}

void ValueChoice::count(std::span<const Tally> tallies, const SparseRows& cases) {
  bool all_have_bitsets = true;
  for (std::size_t i = 0; i < tallies.size(); ++i) {
    all_have_bitsets = all_have_bitsets && tallies[i].bitset != nullptr;
    bitsets_[i] =
        tallies[i].bitset != nullptr ? tallies[i].bitset : pairs_.cases().all().words().data();
  }
  cases.count_common({bitsets_.data(), tallies.size()}, counts_.data());
  for (std::size_t i = 0; !all_have_bitsets && i < tallies.size(); ++i) {
    if (tallies[i].bitset != nullptr) continue;
    pairs_.narrow(cases, *tallies[i].pair, scratch_);
    counts_[i] = static_cast<Row>(scratch_.count());
  }
}

void ValueChoice::recount(std::span<Tally> tallies, const SparseRows& goal) {
  count(tallies, goal);
  for (std::size_t i = 0; i < tallies.size(); ++i) tallies[i].count = counts_[i];
}

}  // namespace aq
