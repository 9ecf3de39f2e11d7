#include "aq/induce/induce.hpp"

#include <algorithm>
#include <cmath>

#include "aq/core/error.hpp"
#include "aq/core/order.hpp"
#include "aq/induce/costs.hpp"
#include "aq/rules/coverage.hpp"
#include "aq/rules/drift.hpp"
#include "aq/rules/voting.hpp"
#include "aq/table/classes.hpp"
#include "induce/calibration/calibration.hpp"
#include "induce/exact/exact.hpp"
#include "induce/statement.hpp"
#include "induce/weighted/canonical.hpp"
#include "induce/weighted/compact/verdicts.hpp"
#include "induce/weighted/loss/evidence.hpp"
#include "induce/weighted/settings.hpp"

namespace aq {
namespace {

/// Each bin costs a bit a cell. To a cover, fewer bins make thresholds only slower to find.
std::size_t bins_for(const Table& table, RowSpan rows, Mode mode) {
  if (mode != Mode::exact) return weighted::settings::bins;
  return rows.size() * table.attribute_count() > 4'000'000 ? 12 : 32;
}

/// The rules' code for one of the table's classes, if the cases have it.
std::optional<Code> concept_of_class(const TrainingSet& cases, std::optional<Code> decision) {
  const auto found = std::ranges::find(cases.concepts(), decision, &TrainingSet::Concept::decision);
  if (found == cases.concepts().end()) return std::nullopt;
  return static_cast<Code>(found - cases.concepts().begin());
}

/// What missing each concept costs; empty if all cost 1.
std::vector<double> concept_costs(const TrainingSet& cases, const InduceOptions& options) {
  const std::vector<double> by_class = class_costs(cases.table(), cases.table_rows(), options);
  if (by_class.empty()) return {};
  std::vector<double> costs;
  for (const TrainingSet::Concept& run : cases.concepts()) costs.push_back(by_class[run.decision]);
  return costs;
}

/// The class that wins when no rule votes. A cover leaves no training case to go by.
Code default_class(const TrainingSet& cases, const RuleSet& rules) {
  if (rules.exact_cover && rules.target) return 1 - *rules.target;
  std::vector<std::size_t> sizes;
  if (!rules.exact_cover && rules.bases.empty()) sizes = weighted::undecided_cases(cases, rules);
  if (std::ranges::all_of(sizes, std::logical_not{})) sizes = rules.class_sizes;
  const auto standing = [&](Code index) {
    if (!rules.bases.empty()) return rules.bases[index] + std::log(class_cost(rules, index));
    return class_cost(rules, index) * static_cast<double>(sizes[index]);
  };
  return std::ranges::max(first_rows(cases.concepts().size()), {}, standing);
}

/// Makes a decision list of rules that are numbered by their place, and have no costs yet.
void put_surest_first(RuleSet& rules) {
  const Votes votes = rule_votes(rules);
  sort_descending(rules.rules,
                  [&votes](const Rule& rule) { return votes.rules[rule.number - 1].complete; });
  renumber(rules);
}

RuleSet exact_rules(const TrainingSet& cases, const InduceOptions& options,
                    const Monitor& monitor) {
  const Thresholds thresholds =
      options.learner == RuleLearner::lem2 ? Thresholds::midway : Thresholds::whole;
  RuleSet rules = Statement(cases, options.negation, thresholds)
                      .rule_set(exact_clauses(cases, options, monitor));
  rules.exact_cover = true;
  return rules;
}

/// Rules as they are before anything is measured on rows that they have not seen.
RuleSet learn(const Table& table, RowSpan rows, std::optional<Code> positive_in_table,
              const InduceOptions& options, const Monitor& monitor) {
  const TrainingSet cases(table, rows, bins_for(table, rows, options.mode));
  const std::vector<double> costs = concept_costs(cases, options);
  const std::optional<Code> positive = concept_of_class(cases, positive_in_table);
  const bool is_exact = options.mode == Mode::exact;
  RuleSet rules = is_exact ? exact_rules(cases, options, monitor)
                           : weighted::learn_canonically(cases, positive, options, monitor);
  if (options.target && cases.concepts().size() == 2)
    rules.target = concept_of_class(cases, target_class);
  if (options.positive || (!is_exact && !options.target)) rules.positive = positive;
  rules.voting = default_voting(options);
  if (options.voting) override_voting(rules, *options.voting);
  // An attribute-concept value joins only its concept's blocks, but matches every condition.
  if (cases.has_wild_cells()) recount(rules, table, rows);
  if (!is_exact && !weighted::votes_by_odds(options))
    weighted::keep_verdicts(cases, options.min_strength, rules);
  if (rules.voting.scheme == Scheme::first) put_surest_first(rules);
  rules.costs = costs;
  rules.otherwise = default_class(cases, rules);
  return rules;
}

/// Refuses what the mode would ignore.
void check_options(const Table& table, const InduceOptions& options) {
  const bool has_odds = options.mode != Mode::exact && weighted::votes_by_odds(options);
  if (options.mode == Mode::scorecard && !has_odds)
    throw OptionError("--voting", "cannot change a scorecard, whose points are the model");
  const auto require_odds = [has_odds](bool is_asked, std::string_view option) {
    if (!is_asked || has_odds) return;
    throw OptionError(
        option, "applies only with --mode compact, scorecard or ensemble, and their own voting");
  };
  require_odds(!table.row_weights().empty(), "--row-weights");
  require_odds(!options.increasing.empty(), "--increasing");
  require_odds(!options.decreasing.empty(), "--decreasing");
}

RuleSet measured_rules(const Table& table, RowSpan rows, const InduceOptions& options,
                       const Monitor& monitor) {
  const std::optional<Code> positive = class_of_interest(table, rows, options);
  RuleSet rules = learn(table, rows, positive, options, monitor);
  // A part of the rows may be tiny where they are not, which must not change the search.
  InduceOptions for_parts = options;
  if (!options.star && !options.maxstar) for_parts.star = StarMethod::beam;
  const Refit refit = [&](RowSpan part) {
    return learn(table, part, positive, for_parts, monitor.silenced());
  };
  // Weights that were fitted as log-odds need no correction.
  if (rules.bases.empty()) calibrate(rules, table, rows, refit);
  if (options.recall) choose_threshold(rules, table, rows, refit, *options.recall);
  rules.usual = usual_values(rules.schema, table, rows);
  return rules;
}

}  // namespace

Voting default_voting(const InduceOptions& options) {
  if (options.mode != Mode::exact) return {Scheme::odds};
  // Partial matching would hand every case to a target, the only class with rules.
  return {options.target ? Scheme::precision : Scheme::lers};
}

std::optional<Code> class_of_interest(const Table& table, RowSpan rows,
                                      const InduceOptions& options) {
  if (options.positive)
    return class_named(table.schema().decision, *options.positive, "--positive");
  if (options.target) return target_class;
  const std::vector<double> sizes = class_weights(table, rows);
  RowList present = first_rows(sizes.size());
  std::erase_if(present, [&sizes](Code code) { return sizes[code] == 0; });
  if (present.size() != 2) return std::nullopt;
  if (sizes[present[0]] != sizes[present[1]])
    return std::ranges::min(present, {}, [&sizes](Code code) { return sizes[code]; });
  return present[0] == table.class_of(rows.front()) ? present[1] : present[0];
}

RuleSet induce_rules(const Table& table, RowSpan rows, const InduceOptions& options,
                     const Monitor& monitor) {
  if (rows.empty()) throw DataError("there are no rows to learn from");
  check_options(table, options);
  std::optional<Table> own;
  if (options.mode != Mode::exact) own = weighted::without_concept_values(table);
  if (options.target) own = against_rest(own ? *own : table, *options.target);
  return measured_rules(own ? *own : table, rows, options, monitor);
}

}  // namespace aq
