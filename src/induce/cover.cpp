#include "induce/cover.hpp"

#include <algorithm>

namespace aq {
namespace {

constexpr float credit_for_covered = 0.2F;

}  // namespace

/// A wider star buys a few per cent fewer conditions and no accuracy. On a table small enough to
/// work by hand it costs nothing, and keeps the stars whole.
StarOptions exact_star_options(const TrainingSet& cases, const InduceOptions& options) {
  return {options.maxstar.value_or(cases.size() <= 50 ? 10 : 1)};
}

std::vector<Clause> aq_cover(const CoverTask& task, RuleSearch& search) {
  const TrainingSet& cases = task.cases;
  const RowSet goal = task.approximations.goal(task.concept_index);
  const SparseRows positives(goal);
  if (task.trace != nullptr) task.trace->concept_goal(task.concept_index, goal);

  auto& [star, refiner] = search;
  star.reseed(Random(task.options.seed, task.concept_index));
  StarCases left = {positives, {}, SparseRows(cases.all() - goal)};
  RowSet covered(cases.size());
  std::vector<Clause> cover;
  while (!left.uncovered.empty()) {
    const Row seed = left.uncovered.front();
    const Preference preference = {
        .positives = left.uncovered.count() + credit_for_covered * left.covered.count(),
        .negatives = static_cast<float>(left.negatives.count()),
        .credit = credit_for_covered};
    const Complex& best =
        *star.search(task.approximations.seed(task.concept_index, seed), left, preference,
                     task.trace != nullptr ? task.trace->seed(seed) : Star::Observer{});
    Clause& clause = cover.emplace_back(
        refiner.refine(merge_selectors(cases, best), positives, left.negatives, preference));
    clause.conclude(cases, task.concept_index);
    if (task.trace != nullptr) task.trace->choice(best, clause);

    const std::size_t before = left.uncovered.count();
    clause.matched.add_to(covered);
    left.uncovered.subtract(covered);
    left.covered.assign_common(covered, goal);
    task.progress(before - left.uncovered.count());
  }
  truncate_cover(cases, cover, 0);
  return cover;
}

void drop_needless_clauses(const TrainingSet& cases, std::vector<Clause>& clauses, RowSpan order,
                           std::size_t spare) {
  // A stack of each clause's words, less the cases that later clauses match.
  std::vector<Word> not_matched_later;
  RowSet matched(cases.size());
  const std::span<Word> words = matched.words();
  for (std::size_t i = order.size(); i-- > 0;) {
    for (const auto [bits, index] : clauses[order[i]].matched.chunks()) {
      not_matched_later.push_back(bits & ~words[index]);
      words[index] |= bits;
    }
  }
  std::ranges::fill(words, 0);
  SparseRows alone;
  std::size_t top = not_matched_later.size();
  for (std::size_t i = 0; i < order.size(); ++i) {
    SparseRows& own = clauses[order[i]].matched;
    std::size_t next = top -= own.chunks().size();
    alone.assign_filtered(
        own, [&](Word, std::size_t index) { return not_matched_later[next++] & ~words[index]; });
    if (alone.count() <= (i + 1 < order.size() ? spare : 0)) own.clear();
    own.add_to(matched);
  }
  std::erase_if(clauses, [](const Clause& clause) { return clause.matched.empty(); });
}

void truncate_cover(const TrainingSet& cases, std::vector<Clause>& cover, std::size_t spare) {
  RowList order = first_rows(cover.size());
  std::ranges::sort(
      order, {}, [&cover](Row index) { return std::pair(cover[index].matched.count(), ~index); });
  drop_needless_clauses(cases, cover, order, spare);
}

}  // namespace aq
