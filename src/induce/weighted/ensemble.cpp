#include "induce/weighted/ensemble.hpp"

#include <algorithm>
#include <atomic>

#include "induce/star/rule_search.hpp"

namespace aq {
namespace {

/// Past this a cover sees only some words of cases, so that the work stays linear in the rows.
constexpr std::size_t most_words = 512;

/// A `share` of the words of `cases` and, if `thinned`, three quarters of the cases in those; never
/// none of them.
SparseRows draw_bag(const RowSet& cases, double share, bool thinned, Random& random) {
  SparseRows bag(cases);
  bag.assign_filtered(bag, [&](Word bits, std::size_t) {
    if (random.unit() >= share) return Word{0};
    const Word half = thinned ? random.next() : ~Word{0};
    return bits & (half | random.next());
  });
  return bag.empty() ? SparseRows(cases) : bag;
}

std::vector<Clause> tolerant_cover(const TrainingSet& cases, std::size_t concept_index,
                                   const InduceOptions& options, Random random,
                                   RuleSearch& search) {
  const double share = static_cast<double>(most_words) / words_for(cases.size());
  const RowSet& members = cases.members(concept_index);
  StarCases left = {draw_bag(members, share, false, random),
                    {},
                    draw_bag(cases.all() - members, share, true, random)};
  RowList seeds;
  left.uncovered.for_each([&seeds](Row position) { seeds.push_back(position); });
  random.shuffle(seeds);

  auto& [beam, refiner] = search;
  beam.reseed(Random(random.next()));
  RowSet covered(cases.size());
  std::vector<Clause> cover;
  for (const Row seed : seeds) {
    if (covered.contains(seed)) continue;
    const Preference preference = {
        .criterion = Preference::Criterion::precision,
        .positives = static_cast<float>(left.uncovered.count()),
        .negatives = static_cast<float>(left.negatives.count()),
        .smoothing = 4,
        .price = 0.5F / static_cast<float>(left.uncovered.count()),
        .max_conditions = options.max_conditions.value_or(Preference{}.max_conditions)};
    const Complex* const best = beam.search(cases.describe(seed), left, preference);
    if (best == nullptr) continue;
    Clause clause =
        refiner.refine(merge_selectors(cases, *best), left.uncovered, left.negatives, preference);
    clause.conclude(cases, concept_index);
    if (clause.terms.empty() || clause.coverage.right < options.min_strength) continue;
    clause.matched.add_to(covered);
    left.uncovered.subtract(covered);
    clause.matched = {};
    cover.push_back(std::move(clause));
    if (left.uncovered.empty()) break;
  }
  return cover;
}

/// Keeps each cover's strongest rules, as evenly as `most` allows.
void limit(std::vector<std::vector<Clause>>& covers, std::size_t most) {
  std::size_t longest = 0;
  for (std::vector<Clause>& cover : covers) {
    std::ranges::stable_sort(cover, std::greater{},
                             [](const Clause& clause) { return clause.coverage.right; });
    longest = std::max(longest, cover.size());
  }
  for (std::size_t rank = 0; rank < longest; ++rank) {
    for (std::vector<Clause>& cover : covers) {
      if (rank >= cover.size()) continue;
      if (most == 0) {
        cover.resize(rank);
      } else {
        --most;
      }
    }
  }
}

}  // namespace

std::vector<Clause> ensemble_clauses(const TrainingSet& cases, const InduceOptions& options,
                                     const Monitor& monitor) {
  const std::size_t concepts = cases.concepts().size();
  std::vector<std::vector<Clause>> covers(options.covers.value_or(cases.size() < 4000 ? 50 : 24) *
                                          concepts);
  std::atomic<std::size_t> done = 0;
  const auto cover = [&](std::size_t item, RuleSearch& search) {
    covers[item] =
        tolerant_cover(cases, item % concepts, options, Random(options.seed, item), search);
    monitor.progress("covering", ++done, covers.size());
  };
  for_each_search(cases, {options.maxstar.value_or(1), false, true}, covers.size(), cover, true);
  if (options.max_rules) limit(covers, *options.max_rules);
  return concatenated(std::move(covers));
}

}  // namespace aq
