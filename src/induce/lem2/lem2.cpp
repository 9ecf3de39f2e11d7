#include "induce/lem2/lem2.hpp"

#include "induce/lem2/rule.hpp"
#include "induce/lem2/stages.hpp"
#include "induce/star/partial_star.hpp"

namespace aq {
namespace {

/// Adds the pair that covers most of the goal until the rule has one and lies inside the concept.
/// Returns false if the pairs run out first.
bool grow(GrowingRule& rule, PairSearch& search, bool is_resumed, Trace* trace) {
  if (trace != nullptr) trace->goal(search.goal());
  const Row whole = search.goal_size();
  rule.clear();
  while (rule.empty() || rule.matches_negative()) {
    const std::optional<Pair> pair = search.take_best(rule.negative());
    if (!pair) return false;
    rule.add(*pair);
    // The pairs that led to a stage are those that lose nothing of its goal.
    if (is_resumed && search.goal_size() == whole) rule.forget_order();
    if (trace != nullptr) trace->pair(*pair, search.goal());
  }
  return true;
}

/// A case with `*` or `-` may be a positive only as a member of another's characteristic set, and
/// growth may have given that cell the wrong value. The other case's values always serve.
void grow_from_seed(GrowingRule& rule, Row position, const CoverTask& task) {
  if (task.trace != nullptr) task.trace->dead_end(position);
  const std::vector<Code> seed = task.approximations.seed(task.concept_index, position);
  rule.clear();
  for (std::uint32_t attribute = 0; attribute < seed.size(); ++attribute) {
    for (const Selector& selector :
         selectors_of_cell(task.cases.attribute(attribute), attribute, seed[attribute])) {
      rule.add({selector});
    }
  }
}

}  // namespace

std::vector<Clause> lem2_cover(const CoverTask& task, const Pairs& pairs) {
  Trace* const trace = task.trace;
  const RowSet positives = task.approximations.goal(task.concept_index);
  if (trace != nullptr) trace->concept_goal(task.concept_index, positives);

  const RowSet outside = task.cases.all() - positives;
  // A run of cuts ends where one side excludes a negative, which it must therefore have and see.
  const bool single_steps = trace != nullptr || outside.count() == 0 || pairs.has_gapped_cells();
  // With wild cells a rule's pairs cannot be told from its goal.
  const bool shortcuts = !single_steps && !task.cases.has_wild_cells();
  Stages stages(pairs, positives, single_steps, shortcuts);
  GrowingRule rule(pairs, outside);
  std::vector<Selector> dropped;
  std::vector<Clause> cover;
  while (stages.uncovered() > 0) {
    std::optional<Clause> minimal;
    for (std::size_t stage = stages.size() - 1; !minimal; --stage) {
      PairSearch& search = stages.resume(stage);
      if (!grow(rule, search, stage > 0, trace)) grow_from_seed(rule, search.goal().front(), task);
      minimal = rule.minimise(dropped);
    }
    Clause& clause = cover.emplace_back(std::move(*minimal));
    clause.conclude(task.cases, task.concept_index);
    if (trace != nullptr) trace->minimal_rule(dropped, clause);
    task.progress(stages.cover(clause.matched));
  }

  const std::vector<Clause> grown = trace != nullptr ? cover : std::vector<Clause>{};
  drop_needless_clauses(task.cases, cover, first_rows(cover.size()));
  if (trace != nullptr) trace->needless_rules(grown, cover);
  return cover;
}

}  // namespace aq
