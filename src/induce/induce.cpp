#include "aq/induce/induce.hpp"

#include <algorithm>
#include <cmath>

#include "aq/core/error.hpp"
#include "aq/induce/costs.hpp"
#include "aq/rules/coverage.hpp"
#include "aq/rules/voting.hpp"
#include "aq/table/classes.hpp"
#include "induce/exact/exact.hpp"
#include "induce/statement.hpp"
#include "induce/weighted/compact.hpp"
#include "induce/weighted/ensemble.hpp"

namespace aq {
namespace {

/// Each bin costs a bit a cell. Fewer bins make thresholds no coarser, only slower to find.
std::size_t bins_for(const Table& table, RowSpan rows) {
  return rows.size() * table.attribute_count() > 4'000'000 ? 12 : 32;
}

/// What missing each concept costs; empty if all cost 1.
std::vector<double> concept_costs(const TrainingSet& cases, const InduceOptions& options) {
  const std::vector<double> by_class = class_costs(cases.table(), cases.table_rows(), options);
  if (by_class.empty()) return {};
  std::vector<double> costs;
  for (const TrainingSet::Concept& run : cases.concepts()) costs.push_back(by_class[run.decision]);
  return costs;
}

RuleSet compact_rules(const TrainingSet& cases, std::vector<double> costs,
                      const InduceOptions& options, const Monitor& monitor) {
  costs.resize(cases.concepts().size(), 1);
  CompactModel model = compact_model(cases, costs, options, monitor);
  for (Clause& clause : model.clauses) clause.weight = in_hundredths(*clause.weight);
  RuleSet rules = Statement(cases, options.negation).rule_set(model.clauses);
  const double lowest = std::ranges::min(model.bases);
  for (const double base : model.bases) rules.bases.push_back(in_hundredths(base - lowest));
  return rules;
}

RuleSet rules_of_mode(const TrainingSet& cases, const std::vector<double>& costs,
                      const InduceOptions& options, const Monitor& monitor) {
  if (options.mode == Mode::compact) return compact_rules(cases, costs, options, monitor);
  Statement statement(cases, options.negation);
  if (options.mode == Mode::ensemble) {
    RuleSet rules = statement.rule_set(ensemble_clauses(cases, options, monitor));
    rules.calibration.complete = ensemble_calibration;
    return rules;
  }
  RuleSet rules = statement.rule_set(exact_clauses(cases, options, monitor));
  rules.calibration.complete = exact_calibration(rules);
  return rules;
}

/// The class that wins when no rule votes.
Code default_class(const TrainingSet& cases, const RuleSet& rules, const InduceOptions& options) {
  const auto standing = [&](Code index) {
    if (!rules.bases.empty()) return rules.bases[index] + std::log(class_cost(rules, index));
    if (options.target && options.mode == Mode::exact)
      return cases.concepts()[index].decision == target_class ? 0.0 : 1.0;
    return class_cost(rules, index) * static_cast<double>(rules.class_sizes[index]);
  };
  return std::ranges::max(first_rows(cases.concepts().size()), {}, standing);
}

/// Makes a decision list of rules that were learnt in no order, and have no costs yet.
void put_surest_first(RuleSet& rules) {
  const Votes votes = rule_votes(rules);
  std::ranges::stable_sort(rules.rules, std::greater{}, [&votes](const Rule& rule) {
    return votes.rules[rule.number - 1].complete;
  });
  for (std::size_t i = 0; i < rules.rules.size(); ++i) rules.rules[i].number = i + 1;
}

RuleSet learn(const Table& table, RowSpan rows, const InduceOptions& options,
              const Monitor& monitor) {
  const TrainingSet cases(table, rows, bins_for(table, rows));
  const std::vector<double> costs = concept_costs(cases, options);
  RuleSet rules = rules_of_mode(cases, costs, options, monitor);
  rules.voting = default_voting(options);
  if (options.voting) override_voting(rules, *options.voting);
  // An attribute-concept value joins only its concept's blocks, but matches every condition.
  const auto is_wild = [&cases](Row attribute) {
    return cases.attribute(attribute).has_wild_cells();
  };
  if (std::ranges::any_of(first_rows(cases.attribute_count()), is_wild))
    recount(rules, table, rows);
  if (rules.voting.scheme == Scheme::first) put_surest_first(rules);
  rules.costs = costs;
  rules.otherwise = default_class(cases, rules, options);
  return rules;
}

}  // namespace

Voting default_voting(const InduceOptions& options) {
  if (options.mode != Mode::exact)
    return {options.mode == Mode::compact ? Scheme::odds : Scheme::precision};
  // Partial matching would hand every case to a target, the only class with rules.
  return {options.target ? Scheme::precision : Scheme::lers};
}

RuleSet induce_rules(const Table& table, RowSpan rows, const InduceOptions& options,
                     const Monitor& monitor) {
  if (rows.empty()) throw DataError("there are no rows to learn from");
  if (options.target) return learn(against_rest(table, *options.target), rows, options, monitor);
  return learn(table, rows, options, monitor);
}

}  // namespace aq
