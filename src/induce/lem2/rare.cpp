#include "induce/lem2/rare.hpp"

#include <algorithm>

namespace aq {
namespace {

/// A smaller goal is tallied faster than its ranking is kept.
constexpr Row least_to_keep = 32;
constexpr std::size_t most_ranked_a_case = 8;

}  // namespace

RareChoice::RareChoice(const Pairs& pairs) : pairs_(pairs), counts_(pairs.rare().size()) {}

void RareChoice::start(Goal& goal) {
  if (pairs_.rare().empty()) return;
  taken_.clear();
  with_values_ = goal.size();
  bound_ = best_rare(goal).count;
}

bool RareChoice::improve(Candidate& best, Goal& goal) {
  if (bound_ == 0 || bound_ < best.count) return false;
  const Candidate value = best_rare(goal);
  bound_ = value.count;
  if (!value.beats(best)) return false;
  best = value;
  return true;
}

void RareChoice::take(const Candidate& value, const Goal& goal) {
  if (bound_ == 0) return;
  const std::pair key(value.pair.selector.attribute, value.pair.place);
  taken_.insert(std::ranges::upper_bound(taken_, key), key);
  with_values_ = goal.size() == with_values_ ? value.count : 0;
}

Candidate RareChoice::best_rare(Goal& goal) {
  if (goal.size() != with_values_ || goal.size() < least_to_keep) {
    tally(goal, scratch_);
    if (scratch_.empty()) return {};
    const auto [count, index] = std::ranges::max(scratch_);
    return {pairs_.rare()[~index], count};
  }
  if (ranked_ > most_ranked_a_case * pairs_.cases().size() * pairs_.rare_columns().size()) {
    rankings_.clear();
    ranked_ = 0;
  }
  const auto [entry, is_new] = rankings_.try_emplace(taken_);
  if (is_new) {
    tally(goal, entry->second);
    std::ranges::make_heap(entry->second);
    ranked_ += goal.size();
  }
  return top(entry->second, goal);
}

void RareChoice::tally(Goal& goal, Ranking& ranking) {
  const TrainingSet& cases = pairs_.cases();
  ranking.clear();
  for (const Pairs::RareColumn& column : pairs_.rare_columns()) {
    if (std::ranges::binary_search(taken_, column.attribute, {}, &Values::value_type::first))
      continue;
    cases.attribute(column.attribute).column().with_codes([&](const auto* cells) {
      goal.cases().for_each([&](Row position) {
        const Row index = column.indices[cells[cases.table_row(position)]];
        if (index != Pairs::RareColumn::common && counts_[index]++ == 0) {
          ranking.emplace_back(0, ~index);
        }
      });
    });
  }
  for (auto& [count, index] : ranking) count = std::exchange(counts_[~index], 0);
}

/// Old counts can only be too high, so the top of the heap is the best once its count proves true.
Candidate RareChoice::top(Ranking& ranking, const Goal& goal) const {
  while (!ranking.empty()) {
    const Pair& pair = pairs_.rare()[~ranking.front().second];
    const auto count = static_cast<Row>(
        std::ranges::count_if(pair.members, [&goal](Row member) { return goal.contains(member); }));
    if (count == ranking.front().first) return {pair, count};
    std::ranges::pop_heap(ranking);
    ranking.back().first = count;
    if (count == 0) {
      ranking.pop_back();
    } else {
      std::ranges::push_heap(ranking);
    }
  }
  return {};
}

}  // namespace aq
