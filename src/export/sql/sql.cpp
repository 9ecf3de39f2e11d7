#include "aq/export/sql.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

#include "aq/core/error.hpp"
#include "aq/core/format.hpp"
#include "aq/rules/rule_text.hpp"
#include "export/sql/cells.hpp"
#include "export/sql/model.hpp"

namespace aq::sql {
namespace {

/// Adds the steps from the cells to the class, and writes the outputs.
class Scorer {
 public:
  Scorer(const Model& model, Query& query, const SqlOptions& options)
      : model_(model), rules_(model.rules), query_(query), options_(options) {}

  /// The prediction, then any probabilities, then any reasons.
  Expressions outputs() {
    const std::string by_votes = rules_.voting.scheme == Scheme::first ? by_list() : by_count();
    if (needs_probabilities()) add_probabilities();
    query_.step("The decision",
                {{predicted, rules_.threshold ? by_threshold(*rules_.threshold) : by_votes}});

    Expressions result = {predicted};
    if (options_.probabilities) result.append_range(probabilities_);
    if (options_.reasons == 0) return result;
    result.append_range(rules_.voting.scheme == Scheme::first
                            ? list_reasons(model_, first, predicted, options_.reasons)
                            : reasons(model_, query_, count_, predicted, options_.reasons));
    return result;
  }

 private:
  static constexpr const char* predicted = "_predicted";
  static constexpr const char* first = "_first";

  bool needs_probabilities() const { return options_.probabilities || rules_.threshold; }

  std::string by_list() {
    Expressions classes;
    Expressions places;
    for (const Rule& rule : rules_.rules) {
      classes.push_back(model_.class_text(rule.decision));
      places.push_back(std::to_string(places.size() + 1));
    }
    const std::string otherwise = model_.class_text(rules_.otherwise);
    if (!needs_probabilities() && options_.reasons == 0) {
      return by_first_match(model_, classes, otherwise);
    }
    query_.step("The place of the first rule to match",
                {{first, by_first_match(model_, places, "0")}});
    return by_rule(first, classes, otherwise);
  }

  /// Costs move the decision and not the probabilities, so with both the votes are counted twice.
  std::string by_count() {
    const bool has_costs = !rules_.threshold && !rules_.costs.empty();
    if (rules_.voting.scheme == Scheme::odds) return by_odds(has_costs);
    if (!has_costs || needs_probabilities()) count_ = count_votes(model_, query_, false, false);
    if (!has_costs) return decision(model_, count_);
    const Count with_costs = count_votes(model_, query_, true, false);
    if (!needs_probabilities()) count_ = with_costs;
    return decision(model_, with_costs);
  }

  /// Here a cost only adds to its class's log-odds.
  std::string by_odds(bool has_costs) {
    const Votes votes = rule_votes(rules_);
    const Code by_bases =
        std::ranges::max(tie_order(rules_), {}, [&](Code code) { return votes.bases[code]; });
    const bool must_tell_matched = (!rules_.threshold && by_bases != rules_.otherwise) ||
                                   (needs_probabilities() && rules_.calibration != Calibration{});
    const bool counts_costs = has_costs && model_.class_count() > most_class_columns;
    count_ = count_votes(model_, query_, counts_costs, must_tell_matched);
    if (!has_costs || counts_costs) return decision(model_, count_);
    const Votes plain = plain_votes(rules_);
    Expressions shifted;
    for (const auto& [support, with, without] :
         std::views::zip(count_.complete.supports, votes.bases, plain.bases)) {
      const double shift = static_cast<double>(with - without) / votes.unit;
      shifted.push_back(in_whole_votes(model_, votes, aq::format("{} + {}", support, shift)));
    }
    const Standings with_costs = rank(
        model_, query_, "The same, plus the logarithm of the class's cost", "_costed", shifted);
    query_.drop(with_costs.supports);
    return decision(model_, {count_.matched, with_costs});
  }

  void add_probabilities() {
    const Expressions values = rules_.voting.scheme == Scheme::first
                                   ? list_probabilities(model_, first)
                                   : probabilities(model_, query_, count_);
    probabilities_ = class_columns(model_, "_p");
    Definitions columns;
    for (const auto& [name, value] : std::views::zip(probabilities_, values)) {
      columns.push_back({name, value});
    }
    query_.step("Each class's probability", columns);
  }

  std::string by_threshold(double threshold) {
    const Code positive = positive_class(rules_).value_or(0);
    std::string other = model_.class_text(model_.class_count() == 2 ? 1 - positive : positive);
    if (model_.class_count() > 2) {
      Expressions rivals = probabilities_;
      rivals[positive] = "-1";
      other = rank(model_, query_, "The classes but the positive one", "_rival", rivals).leader;
    }
    return aq::format("CASE WHEN {} >= {} THEN {} ELSE {} END", probabilities_[positive], threshold,
                      model_.class_text(positive), other);
  }

  const Model& model_;
  const RuleSet& rules_;
  Query& query_;
  const SqlOptions& options_;
  Count count_;
  Expressions probabilities_;
};

std::vector<std::string> output_names(const RuleSet& rules, const SqlOptions& options) {
  std::vector<std::string> names = {options.prefix + "predicted"};
  for (const std::string& name : rules.schema.decision.values) {
    if (options.probabilities) names.push_back(aq::format("{}p_{}", options.prefix, name));
  }
  for (std::size_t i = 1; i <= options.reasons; ++i) {
    names.push_back(aq::format("{}reason_{}", options.prefix, i));
  }
  return names;
}

void check_limits(const RuleSet& rules, const SqlOptions& options) {
  const std::size_t classes = rules.schema.decision.values.size();
  if ((options.probabilities || rules.threshold) && classes > most_class_columns) {
    throw DataError(aq::format("SQL has room for the probabilities of {} classes, and there are {}",
                               most_class_columns, classes));
  }
}

}  // namespace
}  // namespace aq::sql

namespace aq {

std::string rules_as_sql(const RuleSet& rules, const SqlOptions& options) {
  sql::check_limits(rules, options);
  RuleSet used = rules;
  drop_unused_attributes(used);
  const sql::Syntax syntax(options.dialect);
  sql::Cells cells = sql::read_cells(used, syntax, options.table);
  const sql::Model model{used, syntax, sql::RuleTests(used, cells.columns, syntax)};
  if (!cells.is_unreadable.empty()) {
    cells.query.step("A row with a cell that cannot be read gets no class",
                     {{"_readable", "COALESCE(NOT " + cells.is_unreadable + ", 1 = 1)"}});
  }
  const std::string first_scoring_step = cells.query.next_step();
  const sql::Expressions values = sql::Scorer(model, cells.query, options).outputs();

  const std::vector<std::string> names = sql::output_names(used, options);
  syntax.require_distinct(names);
  sql::Definitions outputs;
  for (const auto& [name, value] : std::views::zip(names, values)) {
    outputs.push_back(
        {name == "predicted" ? name : syntax.identifier(name),
         cells.is_unreadable.empty() ? value : "CASE WHEN _readable THEN " + value + " END"});
  }
  return aq::format("-- {}, voting {}. They start at {}; all before that reads the cells.\n{}",
                    counted(used.rules.size(), "rule"), voting_text(used.voting),
                    first_scoring_step, cells.query.text(outputs));
}

}  // namespace aq
