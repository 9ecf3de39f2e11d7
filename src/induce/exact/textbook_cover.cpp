#include "induce/exact/textbook_cover.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "induce/cases/term_cases.hpp"
#include "induce/star/star.hpp"

namespace aq {
namespace {

/// A star's thresholds lie against the negatives that made them. Moves each to the middle of its
/// gap among the cases of `context`, which therefore stay on their sides.
void centre_thresholds(const AttributeBlocks& blocks, Term& term, const SparseRows& context) {
  std::optional<Code> below;
  std::optional<Code> above;
  Code lowest = Term::unbounded;
  Code highest = 0;
  context.for_each([&](Row position) {
    const Code code = blocks.code(position);
    if (!blocks.is_known(code)) return;
    if (code < term.low) {
      below = std::max(below.value_or(code), code);
    } else if (code > term.high) {
      above = std::min(above.value_or(code), code);
    } else {
      lowest = std::min(lowest, code);
      highest = std::max(highest, code);
    }
  });
  if (below) term.low = middle_code(blocks.column(), *below, lowest) + 1;
  if (above) term.high = middle_code(blocks.column(), highest, *above);
}

SparseRows all_of_list(const CaseList& list) {
  return SparseRows(RowSet(list.size(), 0, static_cast<Row>(list.size())));
}

}  // namespace

CaseList in_table_order(const TrainingSet& cases) {
  RowList next(cases.table().class_count());
  for (const TrainingSet::Concept& run : cases.concepts()) next[run.decision] = run.first;
  RowList positions;
  positions.reserve(cases.size());
  for (const Row row : cases.table_rows()) positions.push_back(next[cases.table().class_of(row)]++);
  return {cases, std::move(positions)};
}

std::vector<Clause> textbook_cover(const CoverTask& task, const CaseList& all,
                                   std::size_t maxstar) {
  const RowSet goal = task.approximations.goal(task.concept_index);
  if (task.trace != nullptr) task.trace->concept_goal(task.concept_index, goal);
  RowList listed;
  RowSet outside(all.size());
  for (Row number = 0; number < all.size(); ++number) {
    const Row position = all.positions()[number];
    goal.contains(position) ? listed.push_back(position) : outside.insert(number);
  }
  const SparseRows negatives(outside);
  ListBlocks positives({task.cases, listed});
  SparseRows uncovered = all_of_list(positives.list());

  Star star(all, negatives, maxstar, task.monitor);
  TermReviser reviser(task.cases);
  const SparseRows everything(task.cases.all());
  SparseRows context;
  const auto centre = [&](Term& term) {
    const AttributeBlocks& blocks = task.cases.attribute(term.attribute);
    if (term.kind == Term::Kind::range && !blocks.has_wild_cells()) {
      reviser.select(everything, context);
      centre_thresholds(blocks, term, context);
    }
    return true;
  };
  std::vector<Clause> cover;
  while (!uncovered.empty()) {
    const Row seed = positives.list().positions()[uncovered.front()];
    const Complex& best =
        star.best_complex(task.approximations.seed(task.concept_index, seed), positives, uncovered,
                          task.trace != nullptr ? task.trace->star(seed) : Star::Observer{});
    Clause& clause = cover.emplace_back(reviser.revise(merge_selectors(task.cases, best), centre));
    clause.conclude(task.cases, task.concept_index);
    if (task.trace != nullptr) task.trace->choice(best, clause);

    const std::size_t before = uncovered.count();
    uncovered.assign_filtered(uncovered, [&](Word bits, std::size_t index) {
      Word covered = bits;
      for (const Selector& selector : best.selectors())
        covered &= positives.list().satisfying(selector, index);
      return bits & ~covered;
    });
    task.progress(before - uncovered.count());

    // Counting costs by the word, so the uncovered are packed anew whenever that halves their
    // words.
    if (2 * words_for(uncovered.count()) <= uncovered.chunks().size()) {
      listed.clear();
      uncovered.for_each(
          [&](Row number) { listed.push_back(positives.list().positions()[number]); });
      positives.assign({task.cases, listed});
      uncovered = all_of_list(positives.list());
    }
  }
  return cover;
}

}  // namespace aq
