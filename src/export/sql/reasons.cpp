#include "aq/rules/reasons.hpp"

#include <algorithm>
#include <ranges>

#include "aq/core/format.hpp"
#include "export/sql/model.hpp"

// A list of texts is an array, or in SQLite a JSON array.

namespace aq::sql {
namespace {

/// A text, with a test of whether it belongs in a list, or an amount to sort it by.
struct Candidate {
  std::string expression;
  std::string text;
};

/// The texts whose tests hold, in the order given.
std::string those_that_hold(Syntax syntax, const std::vector<Candidate>& candidates) {
  const bool is_sqlite = syntax.dialect() == Dialect::sqlite;
  Expressions items;
  for (const auto& [test, text] : candidates) {
    const std::string item =
        is_sqlite ? '"' + replaced(text, {{'\\', "\\\\"}, {'"', "\\\""}}) + "\"," : text;
    items.push_back(aq::format("CASE WHEN {} THEN {}{} END", test, syntax.text(item),
                               is_sqlite ? " ELSE ''" : ""));
  }
  if (is_sqlite) return aq::format("'[' ||\n{} || 'null]'", chained(items, " ||\n"));
  const std::string listed = joined(items, ",\n");
  if (syntax.dialect() == Dialect::postgres) return "ARRAY_REMOVE(ARRAY[\n" + listed + "], NULL)";
  return "FILTER(ARRAY(\n" + listed + "), r -> r IS NOT NULL)";
}

/// The texts whose amounts are positive, the largest first, and equals in the order given.
std::string largest_first(Syntax syntax, const std::vector<Candidate>& candidates) {
  Expressions rows;
  for (const auto& [amount, text] : candidates) {
    rows.push_back(syntax.dialect() == Dialect::spark
                       ? aq::format("STRUCT(-{} AS column1, {} AS column2, {} AS column3)", amount,
                                    rows.size() + 1, syntax.text(text))
                       : aq::format("({}, {}, {})", amount, rows.size() + 1, syntax.text(text)));
  }
  const std::string listed = joined(rows, ",\n");
  if (syntax.dialect() == Dialect::spark) {
    return aq::format("FILTER(SORT_ARRAY(ARRAY(\n{})), r -> r.column1 < 0).column3", listed);
  }
  const std::string sorted = aq::format(
      "SELECT column3 FROM (VALUES\n{}) AS votes WHERE column1 > 0 ORDER BY column1 DESC, column2",
      listed);
  if (syntax.dialect() == Dialect::postgres) return "ARRAY(" + sorted + ")";
  return "(SELECT JSON_GROUP_ARRAY(column3) FROM (" + sorted + " LIMIT -1))";
}

/// The rules that speak for a class where they match, the strongest first.
std::vector<Candidate> complete_candidates(const Model& model, const Votes& votes, Code code) {
  std::vector<std::pair<Vote, std::size_t>> order;
  for (const auto& [i, rule] : std::views::enumerate(model.rules.rules)) {
    const Vote effect = reason_sign(model.rules, rule, code) * votes.rules[i].complete;
    if (effect > 0) order.emplace_back(-effect, i);
  }
  std::ranges::sort(order);
  std::vector<Candidate> candidates;
  for (const std::size_t rule : std::views::values(order)) {
    candidates.push_back({model.tests.all_hold(rule), reason_text(model.rules, rule)});
  }
  return candidates;
}

}  // namespace

Expressions reasons(const Model& model, Query& query, const Count& count,
                    const std::string& predicted, std::size_t wanted) {
  const RuleSet& rules = model.rules;
  const Votes votes = plain_votes(rules);
  std::vector<std::vector<Candidate>> in_part(model.class_count());
  if (!count.partial.best.empty()) {
    for (const auto& [i, vote] : std::views::enumerate(partial_votes(model, votes, false))) {
      if (vote.empty()) continue;
      in_part[rules.rules[i].decision].push_back(
          {vote, reason_text(rules, i).append(partial_reason_mark)});
    }
  }
  std::string choices;
  for (Code code = 0; code < model.class_count(); ++code) {
    const std::string is_predicted = aq::format("{} = {}", predicted, model.class_text(code));
    if (!in_part[code].empty()) {
      choices += aq::format("\n  WHEN {} AND {} > 0 THEN {}", is_predicted, count.partial.best,
                            indented(largest_first(model.syntax, in_part[code]), 4));
    }
    if (const auto candidates = complete_candidates(model, votes, code); !candidates.empty()) {
      choices += aq::format("\n  WHEN {} THEN {}", is_predicted,
                            indented(those_that_hold(model.syntax, candidates), 4));
    }
  }
  Expressions result(wanted, model.syntax.portable("@no_text()"));
  if (choices.empty()) return result;
  query.step("The rules that spoke for the predicted class, the strongest first",
             {{"_reasons", "CASE" + choices + "\nEND"}});
  for (std::size_t i = 0; i < wanted; ++i) {
    result[i] = model.syntax.portable("@item(_reasons, $i)", {{"i", std::to_string(i)}});
  }
  return result;
}

Expressions list_reasons(const Model& model, const std::string& first, const std::string& predicted,
                         std::size_t wanted) {
  Expressions outcomes;
  for (const auto& [i, rule] : std::views::enumerate(model.rules.rules)) {
    const std::string text = model.syntax.text(reason_text(model.rules, i));
    // A threshold may overrule the rule.
    outcomes.push_back(model.rules.threshold ? aq::format("CASE {} WHEN {} THEN {} END", predicted,
                                                          model.class_text(rule.decision), text)
                                             : text);
  }
  Expressions result(wanted, model.syntax.portable("@no_text()"));
  result[0] = by_rule(first, outcomes, result[0]);
  return result;
}

}  // namespace aq::sql
