#include "induce/lem2_values.hpp"

#include <algorithm>
#include <utility>

namespace aq {
namespace {

Row count_members(const Pair& rare, const Goal& goal) {
  return static_cast<Row>(
      std::ranges::count_if(rare.members, [&goal](Row member) { return goal.contains(member); }));
}

}  // namespace

/// Visits each rare value that the goal has, with its count.
template <class Visit>
void ValueChoice::tally_rare(Goal& goal, Visit&& visit) {
  const TrainingSet& cases = pairs_.cases();
  touched_.clear();
  for (const Pairs::RareColumn& column : pairs_.rare_columns()) {
    if (taken_[column.attribute]) continue;
    cases.attribute(column.attribute).column().with_codes([&](const auto* cells) {
      goal.cases().for_each([&](Row position) {
        const Row index = column.indices[cells[cases.table_row(position)]];
        if (index != Pairs::RareColumn::common && rare_counts_[index]++ == 0) {
          touched_.push_back(index);
        }
      });
    });
  }
  for (const Row index : touched_) {
    visit(Candidate{pairs_.rare()[index], std::exchange(rare_counts_[index], 0)});
  }
}

ValueChoice::ValueChoice(const Pairs& pairs, Goal& goal)
    : pairs_(pairs),
      taken_(pairs.cases().attribute_count()),
      bitsets_(pairs.common().size()),
      counts_(bitsets_.size()),
      rare_counts_(pairs.rare().size()) {
  open_.reserve(pairs.common().size());
  for (const Pair& pair : pairs.common()) {
    const Block block = pairs.cases().attribute(pair.selector.attribute).block(pair.selector);
    open_.push_back({&pair, block.is_exact() && block.flip == 0 ? block.words : nullptr, 0,
                     pair.selector.attribute});
  }
  best_common(goal);
  common_ = open_;
  tally_rare(goal, [this](const Candidate& candidate) { rare_.push_back(candidate); });
  std::ranges::sort(rare_, [](const Candidate& a, const Candidate& b) { return a.beats(b); });
}

void ValueChoice::start(const Goal& goal) {
  taken_.assign(taken_.size(), false);
  open_ = common_;
  counted_at_ = 0;
  common_bound_ = open_.empty() ? 0 : goal.size();
  while (first_rare_ < rare_.size() && count_members(rare_[first_rare_].pair, goal) == 0) {
    ++first_rare_;
  }
  rare_bound_ = first_rare_ < rare_.size() ? rare_[first_rare_].count : 0;
}

bool ValueChoice::improve(Candidate& best, Goal& goal) {
  bool improved = false;
  const auto offer = [&](const Candidate& candidate) {
    if (!candidate.beats(best)) return;
    best = candidate;
    improved = true;
  };
  if (common_bound_ > 0 && common_bound_ >= best.count) offer(best_common(goal));
  if (rare_bound_ > 0 && rare_bound_ >= best.count) offer(best_rare(goal));
  return improved;
}

void ValueChoice::take(std::uint32_t attribute) {
  taken_[attribute] = true;
  std::erase_if(open_, [attribute](const Tally& t) { return t.attribute == attribute; });
}

Candidate ValueChoice::best_common(Goal& goal) {
  if (std::exchange(counted_at_, goal.size()) != goal.size()) recount_common(goal.cases());
  const Pair* best = nullptr;
  Row most = 0;
  std::size_t kept = 0;
  for (const Tally tally : open_) {
    best = tally.count > most ? tally.pair : best;
    most = std::max(most, tally.count);
    open_[kept] = tally;
    kept += tally.count > 0 ? 1 : 0;
  }
  open_.resize(kept);
  common_bound_ = most;
  return best == nullptr ? Candidate{} : Candidate{*best, most};
}

void ValueChoice::recount_common(const SparseRows& goal) {
  std::size_t exact = 0;
  for (const Tally& tally : open_) {
    if (tally.bitset != nullptr) bitsets_[exact++] = tally.bitset;
  }
  goal.count_common({bitsets_.data(), exact}, counts_);
  const std::uint32_t* count = counts_.data();
  for (Tally& tally : open_) {
    if (tally.bitset == nullptr) pairs_.narrow(goal, *tally.pair, scratch_);
    tally.count = tally.bitset != nullptr ? *count++ : static_cast<Row>(scratch_.count());
  }
}

/// Goes down the ranking until no bound can win, unless a pass over the goal would be shorter.
Candidate ValueChoice::best_rare(Goal& goal) {
  Candidate best;
  const auto offer = [&best](const Candidate& candidate) {
    if (candidate.beats(best)) best = candidate;
  };
  std::size_t work = 0;
  for (std::size_t i = first_rare_; i < rare_.size() && rare_[i].beats(best); ++i) {
    const Pair& pair = rare_[i].pair;
    work += pair.size;
    if (work > goal.size()) {
      tally_rare(goal, offer);
      break;
    }
    if (!taken_[pair.selector.attribute]) offer({pair, count_members(pair, goal)});
  }
  rare_bound_ = best.count;
  return best;
}

}  // namespace aq
