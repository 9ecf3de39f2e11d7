#include "induce/weighted/compact/verdicts.hpp"

#include <algorithm>
#include <utility>

#include "aq/rules/voter.hpp"
#include "induce/weighted/search/finder.hpp"
#include "induce/weighted/settings.hpp"

namespace aq::weighted {
namespace {

/// How some cases, spread over all, fare under the rules.
struct Outcome {
  std::size_t right = 0;
  /// By concept.
  std::vector<std::size_t> undecided;

  /// If the commonest concept gets the undecided.
  std::size_t most_right() const { return right + std::ranges::max(undecided); }
};

Outcome outcome_of(const TrainingSet& cases, const RuleSet& rules) {
  const std::size_t stride = cases.size() / settings::verdict_cases + 1;
  RowList rows;
  for (std::size_t i = 0; i < cases.size(); i += stride) rows.push_back(cases.table_rows()[i]);
  const Table& table = cases.table();
  std::vector<Code> concept_of_class(table.class_count());
  for (Code index = 0; index < cases.concepts().size(); ++index)
    concept_of_class[cases.concepts()[index].decision] = index;
  Outcome outcome{.undecided = std::vector<std::size_t>(cases.concepts().size())};
  const auto count = [&](std::size_t i, const Tally& tally) {
    const Code own = concept_of_class[table.class_of(rows[i])];
    if (tally.match == Match::none) {
      ++outcome.undecided[own];
    } else if (tally.elected == own) {
      ++outcome.right;
    }
  };
  Voter(rules, table.schema()).tally(Cases(table, rows), 0, rows.size(), count);
  return outcome;
}

}  // namespace

void make_rules_stand_alone(const Problem& problem, WeightedModel& model) {
  Odds odds(problem.cases, problem.weights);
  Random random(problem.seed);
  ErrorSample sample;
  RuleFinder finder(problem.bins, problem.limits);
  RowSet rows;
  std::vector<Clause> kept;
  for (Clause& clause : model.clauses) {
    odds.focus(clause.concept_index);
    odds.measure();
    sample.draw(odds, settings::probe_sample, 1, random);
    finder.look_at(sample, {.terms = {settings::verdict_price, settings::verdict_price, 1}});
    const std::vector<Term> terms = merged(finder.specialise(clause.terms, Trend::rising).terms);
    find_cases(problem.cases, terms, rows);
    const Coverage coverage = count_cases(problem.cases, rows, clause.concept_index);
    if (problem.limits.is_strong(coverage)) {
      clause.terms = terms;
      clause.coverage = coverage;
    }
    const auto is_same = [&clause](const Clause& other) {
      return other.concept_index == clause.concept_index && other.terms == clause.terms;
    };
    if (std::ranges::none_of(kept, is_same)) kept.push_back(std::move(clause));
  }
  model.clauses = std::move(kept);
}

void keep_verdicts(const TrainingSet& cases, std::size_t strength, RuleSet& rules) {
  RuleSet trial = rules;
  std::size_t most_right = 0;
  for (const double precision : settings::verdict_precisions) {
    const std::size_t dropped = std::erase_if(trial.rules, [&](const Rule& rule) {
      const auto [right, matched] = rule.coverage;
      const bool has_lift = right * cases.size() > matched * rules.class_sizes[rule.decision];
      return right < strength || !has_lift ||
             static_cast<double>(right) < precision * static_cast<double>(matched);
    });
    if (most_right > 0 && (dropped == 0 || trial.rules.empty())) continue;
    const std::size_t right = outcome_of(cases, trial).most_right();
    if (right <= most_right) continue;
    most_right = right;
    rules.rules = trial.rules;
  }
  for (std::size_t i = 0; i < rules.rules.size(); ++i) rules.rules[i].number = i + 1;
  drop_unused_attributes(rules);
}

std::vector<std::size_t> undecided_cases(const TrainingSet& cases, const RuleSet& rules) {
  return outcome_of(cases, rules).undecided;
}

}  // namespace aq::weighted
