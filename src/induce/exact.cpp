#include "induce/exact.hpp"

#include <algorithm>

#include "induce/refiner.hpp"
#include "induce/star.hpp"

namespace aq {
namespace {

constexpr float credit_for_covered = 0.2F;

/// A wider star buys a few per cent fewer conditions and no accuracy. On a table small enough to
/// work by hand it costs nothing, and keeps the stars whole.
std::size_t default_maxstar(const TrainingSet& cases) { return cases.size() <= 50 ? 10 : 2; }

}  // namespace

std::vector<Clause> aq_cover(const CoverTask& task) {
  const TrainingSet& cases = task.cases;
  const RowSet goal = task.approximations.goal(task.concept_index);
  const SparseRows positives(goal);
  if (task.trace != nullptr) task.trace->concept_goal(task.concept_index, goal);

  Star star(cases, {task.options.maxstar.value_or(default_maxstar(cases))},
            Random(task.options.seed, task.concept_index));
  Refiner refiner(cases);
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
  std::vector<SparseRows> not_matched_later(order.size());
  RowSet matched(cases.size());
  for (std::size_t i = order.size(); i-- > 0;) {
    not_matched_later[i] = clauses[order[i]].matched;
    not_matched_later[i].subtract(matched);
    clauses[order[i]].matched.add_to(matched);
  }
  matched = RowSet(cases.size());
  for (std::size_t i = 0; i < order.size(); ++i) {
    SparseRows& own = clauses[order[i]].matched;
    not_matched_later[i].subtract(matched);
    if (not_matched_later[i].count() <= (i + 1 < order.size() ? spare : 0)) own.clear();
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
