#include "induce/weighted/compact/verdicts.hpp"

#include <algorithm>
#include <iterator>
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
  Outcome outcome{.undecided = std::vector<std::size_t>(cases.concepts().size())};
  const auto count = [&](std::size_t i, const Tally& tally) {
    const std::size_t own = cases.concept_of_row(rows[i]);
    if (tally.match == Match::none) {
      ++outcome.undecided[own];
    } else if (tally.elected == own) {
      ++outcome.right;
    }
  };
  Voter(rules, table.schema()).tally(Cases(table, rows), 0, rows.size(), count);
  return outcome;
}

/// Gives the clause these terms, unless they are its own or leave it too weak.
bool narrow_to(const Problem& problem, const Conjunction& found, Clause& clause) {
  std::vector<Term> terms = merged(found);
  if (terms == clause.terms) return false;
  RowSet rows;
  find_cases(problem.cases, terms, rows);
  const Coverage coverage = count_cases(problem.cases, rows, clause.concept_index);
  if (!problem.limits.is_strong(coverage)) return false;
  clause.terms = std::move(terms);
  clause.coverage = coverage;
  return true;
}

void drop_repeats(std::vector<Clause>& clauses) {
  std::vector<Clause> kept;
  for (Clause& clause : clauses) {
    const auto is_same = [&clause](const Clause& other) {
      return other.concept_index == clause.concept_index && other.terms == clause.terms;
    };
    if (std::ranges::none_of(kept, is_same)) kept.push_back(std::move(clause));
  }
  clauses = std::move(kept);
}

/// Makes a rule against its concept one for the other concept that it covers the largest share of.
void turn_round(const TrainingSet& cases, Clause& clause) {
  RowSet rows;
  find_cases(cases, clause.terms, rows);
  const auto share = [&](Row index) {
    if (index == clause.concept_index) return -1.0;
    return static_cast<double>(rows.count_common(cases.members(index))) /
           static_cast<double>(cases.concepts()[index].size());
  };
  clause.concept_index = std::ranges::max(first_rows(cases.concepts().size()), {}, share);
  clause.coverage = count_cases(cases, rows, clause.concept_index);
  clause.weight = -clause.weight.value_or(0);
}

}  // namespace

void make_rules_stand_alone(const Problem& problem, WeightedModel& model) {
  Odds odds(problem.cases, problem.weights);
  Random random(problem.seed);
  ErrorSample sample;
  RuleFinder finder(problem.bins, problem.limits);
  for (Clause& clause : model.clauses) {
    odds.focus(clause.concept_index);
    odds.measure();
    sample.draw(odds, settings::probe_sample, 1, random);
    finder.look_at(sample, {.terms = {settings::verdict_price, settings::verdict_price, 1}});
    narrow_to(problem, finder.specialise(clause.terms, Trend::rising).terms, clause);
  }
  drop_repeats(model.clauses);
}

void make_rules_pure(const Problem& problem, WeightedModel& model) {
  for (Clause& clause : model.clauses) {
    if (clause.weight.value_or(0) < 0) turn_round(problem.cases, clause);
  }
  Odds odds(problem.cases, problem.weights);
  Random random(problem.seed);
  ErrorSample sample;
  RuleFinder finder(problem.bins, problem.limits);
  RowSet rows;
  std::vector<Clause> all;
  for (const std::size_t index : problem.ruled) {
    odds.focus(index);
    odds.measure();
    std::vector<Clause> own;
    for (Clause& clause : model.clauses) {
      if (clause.concept_index != index) continue;
      sample.draw(odds, settings::probe_sample, 1, random);
      const float price = settings::purity_price * std::max(sample.dispersion, 1.0F);
      // Judged on all cases, a term would have to pay for the cases that it loses.
      do {
        find_cases(problem.cases, clause.terms, rows);
        sample.rows &= rows;
        finder.look_at(sample, {.terms = {price, price, 1}});
      } while (narrow_to(problem, finder.specialise(clause.terms, Trend::rising).terms, clause));
      own.push_back(clause);
    }
    drop_repeats(own);
    std::ranges::move(own, std::back_inserter(all));
  }
  model.clauses = std::move(all);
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
  renumber(rules);
  drop_unused_attributes(rules);
}

std::vector<std::size_t> undecided_cases(const TrainingSet& cases, const RuleSet& rules) {
  return outcome_of(cases, rules).undecided;
}

}  // namespace aq::weighted
