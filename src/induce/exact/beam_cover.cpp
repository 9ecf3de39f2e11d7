#include "induce/exact/beam_cover.hpp"

#include <algorithm>
#include <bit>
#include <span>

namespace aq {
namespace {

/// Where a large table has hundreds of small rules to go, they seldom meet. So several are sought
/// at once, which lets threads share one concept. `gain` is the cases that a recent rule added.
std::size_t seeds_at_once(const TrainingSet& cases, const SparseRows& uncovered, std::size_t gain) {
  if (cases.size() < 20'000) return 1;
  return std::clamp<std::size_t>(
      std::min(uncovered.count() / (32 * gain), uncovered.chunks().size()), 1, 16);
}

Clause rule_from_seed(const CoverTask& task, Row seed, const SparseRows& positives,
                      const StarCases& left, RuleSearch& search) {
  const Complex& best =
      search.beam.search(task.approximations.seed(task.concept_index, seed), left,
                         task.trace != nullptr ? task.trace->beam(seed) : Beam::Observer{});
  Clause clause =
      search.refiner.refine(merge_selectors(task.cases, best), positives, left.negatives);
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
    search.beam.reseed(Random(task.options.seed, seed));
    rules[i] = rule_from_seed(task, seed, positives, left, search);
  };
  for_each_search(task.cases, beam_width(task.options), rules.size(), find_rule,
                  task.trace == nullptr);
}

}  // namespace

/// A wider beam buys a few per cent fewer conditions and no accuracy.
std::size_t beam_width(const InduceOptions& options) { return options.maxstar.value_or(1); }

std::vector<Clause> beam_cover(const CoverTask& task, RuleSearch& search) {
  const TrainingSet& cases = task.cases;
  const RowSet goal = task.approximations.goal(task.concept_index);
  const SparseRows positives(goal);
  if (task.trace != nullptr) task.trace->concept_goal(task.concept_index, goal);

  search.beam.reseed(Random(task.options.seed, task.concept_index));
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

}  // namespace aq
