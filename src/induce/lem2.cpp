#include "induce/lem2.hpp"

#include "induce/lem2/cuts.hpp"
#include "induce/lem2/rare.hpp"
#include "induce/lem2/rule.hpp"
#include "induce/lem2/values.hpp"
#include "induce/partial_star.hpp"

namespace aq {
namespace {

class Lem2 {
 public:
  Lem2(const CoverTask& task, const Pairs& pairs, const RowSet& positives)
      : task_(task),
        pairs_(pairs),
        uncovered_(positives),
        goal_(task.cases.size()),
        values_(pairs, uncovered_),
        rare_(pairs),
        cuts_(pairs, uncovered_),
        rule_(pairs, task.cases.all() - positives) {}

  std::vector<Clause> cover() {
    std::vector<Clause> clauses;
    uncovered_.shrink_to_fit();
    goal_.assign(uncovered_);
    while (!uncovered_.empty()) {
      if (!grow()) grow_from_seed();
      Clause& clause = clauses.emplace_back(rule_.minimise(dropped_));
      clause.conclude(task_.cases, task_.concept_index);
      if (task_.trace != nullptr) task_.trace->minimal_rule(dropped_, clause);
      take_covered(clause);
    }
    return clauses;
  }

 private:
  /// Adds the pair that covers most of the goal until the rule lies inside the concept. Returns
  /// false if the pairs run out first.
  bool grow() {
    rule_.clear();
    values_.start(covered_, goal_);
    rare_.start(goal_);
    if (task_.trace != nullptr) task_.trace->goal(uncovered_);
    while (rule_.matches_negative()) {
      Candidate best = cuts_.best(goal_);
      const bool is_common_value = values_.improve(best, goal_);
      if (rare_.improve(best, goal_) || is_common_value) {
        take_value(best);
      } else if (best.count > 0) {
        cuts_.take(goal_);
      } else {
        return false;
      }
      rule_.add(best.pair);
      if (task_.trace != nullptr) task_.trace->pair(best.pair, goal_.cases());
    }
    return true;
  }

  void take_value(const Candidate& value) {
    values_.take(value.pair.selector.attribute);
    rare_.take(value, goal_);
    if (value.count == goal_.size()) return;
    pairs_.narrow(goal_.cases(), value.pair, part_);
    goal_.split(part_);
    cuts_.remove(part_);
  }

  /// A case with `*` or `-` may be a positive only as a member of another's characteristic set, and
  /// growth may have given that cell the wrong value. The other case's values always serve.
  void grow_from_seed() {
    const Row position = goal_.cases().front();
    if (task_.trace != nullptr) task_.trace->dead_end(position);
    const std::vector<Code> seed = task_.approximations.seed(task_.concept_index, position);
    rule_.clear();
    for (std::uint32_t attribute = 0; attribute < seed.size(); ++attribute) {
      for (const Selector& selector :
           selectors_of_cell(task_.cases.attribute(attribute), attribute, seed[attribute])) {
        rule_.add({selector});
      }
    }
  }

  void take_covered(const Clause& clause) {
    goal_.assign(uncovered_);
    covered_.clear();
    for (auto [bits, index] : clause.matched.chunks())
      covered_.append(goal_.erase(bits, index), index);
    uncovered_ = goal_.cases();
    if (!uncovered_.empty()) cuts_.start(covered_, uncovered_);
    task_.progress(covered_.count());
  }

  const CoverTask& task_;
  const Pairs& pairs_;
  SparseRows uncovered_;
  Goal goal_;
  ValueChoice values_;
  RareChoice rare_;
  CutChoice cuts_;
  GrowingRule rule_;
  SparseRows part_;
  /// The uncovered cases that the last rule took.
  SparseRows covered_;
  std::vector<Selector> dropped_;
};

}  // namespace

std::vector<Clause> lem2_cover(const CoverTask& task, const Pairs& pairs) {
  const RowSet positives = task.approximations.goal(task.concept_index);
  if (task.trace != nullptr) task.trace->concept_goal(task.concept_index, positives);
  std::vector<Clause> cover = Lem2(task, pairs, positives).cover();
  const std::vector<Clause> grown = task.trace != nullptr ? cover : std::vector<Clause>{};
  drop_needless_clauses(task.cases, cover, first_rows(cover.size()));
  if (task.trace != nullptr) task.trace->needless_rules(grown, cover);
  return cover;
}

}  // namespace aq
