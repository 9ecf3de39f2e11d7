#include "induce/exact/cover.hpp"

#include <algorithm>
#include <bit>
#include <span>

namespace aq {
namespace {

constexpr float credit_for_covered = 0.2F;

/// Where a large table has hundreds of small rules to go, they seldom meet. So several are sought
/// at once, which lets threads share one concept. `gain` is the cases that a recent rule added.
std::size_t seeds_at_once(const TrainingSet& cases, const SparseRows& uncovered, std::size_t gain) {
  if (cases.size() < 20'000) return 1;
  return std::clamp<std::size_t>(
      std::min(uncovered.count() / (32 * gain), uncovered.chunks().size()), 1, 16);
}

Clause rule_from_seed(const CoverTask& task, Row seed, const SparseRows& positives,
                      const StarCases& left, RuleSearch& search) {
  const Preference preference = {
      .positives = left.uncovered.count() + credit_for_covered * left.covered.count(),
      .negatives = static_cast<float>(left.negatives.count()),
      .credit = credit_for_covered};
  const Complex& best =
      *search.star.search(task.approximations.seed(task.concept_index, seed), left, preference,
                          task.trace != nullptr ? task.trace->seed(seed) : Star::Observer{});
  Clause clause = search.refiner.refine(merge_selectors(task.cases, best), positives,
                                        left.negatives, preference);
  clause.conclude(task.cases, task.concept_index);
  if (task.trace != nullptr) task.trace->choice(best, clause);
  return clause;
}

/// Fills `rules` from seeds that are spread over the uncovered positives.
void rules_from_seeds(const CoverTask& task, const SparseRows& positives, const StarCases& left,
                      std::span<Clause> rules) {
  const std::span<const SparseRows::Chunk> words = left.uncovered.chunks();
  const auto find_rule = [&](std::size_t i, RuleSearch& search) {
    const auto [bits, index] = words[i * words.size() / rules.size()];
    const Row seed = index * word_bits + std::countr_zero(bits);
    search.star.reseed(Random(task.options.seed, seed));
    rules[i] = rule_from_seed(task, seed, positives, left, search);
  };
  for_each_search(task.cases, exact_star_options(task.cases, task.options), rules.size(), find_rule,
                  task.trace == nullptr);
}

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

  search.star.reseed(Random(task.options.seed, task.concept_index));
  StarCases left = {positives, {}, SparseRows(cases.all() - goal)};
  RowSet covered(cases.size());
  std::vector<Clause> cover;
  for (std::size_t seeds = 1; !left.uncovered.empty();) {
    cover.resize(cover.size() + seeds);
    const std::span<Clause> rules = std::span(cover).last(seeds);
    if (seeds == 1) {
      rules[0] = rule_from_seed(task, left.uncovered.front(), positives, left, search);
    } else {
      rules_from_seeds(task, positives, left, rules);
    }
    const std::size_t before = left.uncovered.count();
    for (const Clause& rule : rules) rule.matched.add_to(covered);
    left.uncovered.subtract(covered);
    left.covered.assign_common(covered, goal);
    const std::size_t gain = before - left.uncovered.count();
    task.progress(gain);
    // One small rule may be chance, so their number at most doubles.
    seeds = std::min(2 * seeds, seeds_at_once(cases, left.uncovered, gain / seeds));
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
