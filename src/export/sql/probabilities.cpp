#include <algorithm>
#include <ranges>

#include "aq/core/format.hpp"
#include "aq/core/order.hpp"
#include "aq/rules/probability.hpp"
#include "export/sql/model.hpp"

// Estimator, in SQL.

namespace aq::sql {
namespace {

/// PostgreSQL raises an error where a result is too small for a double.
constexpr std::string_view exponential = "EXP(@least(@greatest($power, -200), 200))";

/// `CASE _favourite ...`, with an expression for each class.
std::string by_favourite(const Model& model, const Expressions& outcomes) {
  std::string choice = "CASE _favourite";
  for (const auto& [code, outcome] : std::views::enumerate(outcomes)) {
    choice += aq::format("\n  WHEN {} THEN {}", model.class_text(code), indented(outcome));
  }
  return choice + "\nEND";
}

/// The best precision among the favourite's rules that match.
std::string best_precision(const Model& model) {
  const std::vector<Rule>& rules = model.rules.rules;
  auto order = std::views::iota(0UZ, rules.size()) | std::ranges::to<std::vector>();
  sort_descending(order, [&](std::size_t rule) { return rule_precision(rules[rule]); });
  Expressions lists(model.class_count());
  for (const std::size_t rule : order) {
    lists[rules[rule].decision] +=
        aq::format("\n  WHEN {} THEN {} /* {} */", model.tests.all_hold(rule),
                   model.syntax.real(rule_precision(rules[rule])), model.rules.label(rule));
  }
  for (std::string& list : lists) list = list.empty() ? "0" : aq::format("CASE{}\nEND", list);
  return by_favourite(model, lists);
}

std::string corrected(Syntax syntax, const Correction& correction) {
  if (correction == Correction{}) return "_raw";
  const std::string power =
      aq::format("-({} * LN(_raw / (1 - _raw)) + {} + {} * LN(_prior / (1 - _prior)))",
                 correction.slope, correction.intercept, correction.prior);
  return aq::format("1 / (1 + {})", syntax.portable(exponential, {{"power", power}}));
}

/// Adds each class's amount, to which its share is in proportion, and `_total`.
Expressions add_amounts(const Model& model, Query& query, const Count& count) {
  const bool by_odds = model.rules.voting.scheme == Scheme::odds;
  const Expressions names = class_columns(model, "_amount");
  Definitions amounts;
  for (const auto& [code, name] : std::views::enumerate(names)) {
    std::string support = count.complete.supports[code];
    if (!count.partial.best.empty()) {
      support = aq::format("COALESCE({}, {})", count.partial.supports[code], support);
    }
    amounts.push_back(
        {name, model.syntax.portable(by_odds ? "EXP(@greatest($support - $best, -200))"
                                             : "@real(@greatest($support, 0))",
                                     {{"support", support}, {"best", count.complete.best}})});
  }
  query.step(by_odds ? "Each class's odds against the leader" : "The support that counts", amounts);
  query.drop(count.complete.supports);
  query.drop(count.partial.supports);
  query.step("Their sum", {{"_total", aq::format("NULLIF({}, 0)", chained(names, " + "))}});
  return names;
}

/// Adds `_favourite`, the class with most support; `_top`, its share, which is NULL where the votes
/// say nothing; `_prior`; and `_own`, its probability.
void add_favourite(const Model& model, Query& query, const Count& count,
                   const Expressions& amounts) {
  const RuleSet& rules = model.rules;
  const Syntax syntax = model.syntax;
  const bool has_partial = !count.partial.best.empty();
  query.step("The class that the votes favour, and its share of them",
             {{"_favourite", has_partial ? aq::format("COALESCE({}, {})", count.partial.leader,
                                                      count.complete.leader)
                                         : count.complete.leader},
              {"_top", has_partial ? syntax.greatest(amounts) + " / _total"
                                   : aq::format("CASE WHEN {} THEN {} / _total END", count.matched,
                                                syntax.greatest(amounts))}});
  Expressions priors;
  for (const double prior : class_priors(rules)) priors.push_back(syntax.real(prior));
  const std::string raw = rules.voting.scheme == Scheme::odds
                              ? "_top"
                              : aq::format("CASE WHEN {} THEN _top * {} ELSE (_top + 0.5) / 2 END",
                                           count.matched, best_precision(model));
  query.step("The raw estimate for it, and its share of the training rows",
             {{"_raw", syntax.portable("@least(@greatest($raw, $least), 1 - $least)",
                                       {{"raw", raw}, {"least", syntax.real(least_doubt)}})},
              {"_prior", by_favourite(model, priors)}});
  std::string own = corrected(syntax, rules.calibration.complete);
  if (has_partial && rules.calibration.partial != rules.calibration.complete) {
    own = aq::format("CASE WHEN {} THEN {}\n  ELSE {} END", count.matched, own,
                     corrected(syntax, rules.calibration.partial));
  }
  query.step("Its probability, after calibration", {{"_own", own}});
}

}  // namespace

Expressions probabilities(const Model& model, Query& query, const Count& count) {
  const RuleSet& rules = model.rules;
  const Syntax syntax = model.syntax;
  if (model.class_count() == 1) return {syntax.real(1)};
  const Expressions amounts = add_amounts(model, query, count);
  Expressions result;
  if (rules.voting.scheme == Scheme::odds && rules.calibration == Calibration{}) {
    for (const std::string& amount : amounts) result.push_back(amount + " / _total");
    return result;
  }
  add_favourite(model, query, count, amounts);
  for (const auto& [code, unmatched, prior] : std::views::zip(
           std::views::iota(Code{0}), unmatched_probabilities(rules), class_priors(rules))) {
    std::string rival = "1 - _own";
    if (model.class_count() > 2) {
      rival = aq::format("(1 - _own) * ({} / _total + {}) / (1 - _top + {} * (1 - _prior))",
                         amounts[code], syntax.real(rival_prior * prior), rival_prior);
    }
    result.push_back(
        aq::format("CASE WHEN _top IS NULL THEN {} WHEN _favourite = {} THEN _own ELSE {} END",
                   syntax.real(unmatched), model.class_text(code), rival));
  }
  return result;
}

Expressions list_probabilities(const Model& model, const std::string& first) {
  std::vector<Expressions> outcomes(model.class_count());
  for (std::size_t rule = 0; rule < model.rules.rules.size(); ++rule) {
    for (const auto& [own, p] :
         std::views::zip(outcomes, first_match_probabilities(model.rules, rule))) {
      own.push_back(model.syntax.real(p));
    }
  }
  Expressions result;
  for (const auto& [own, p] : std::views::zip(outcomes, unmatched_probabilities(model.rules))) {
    result.push_back(by_rule(first, own, model.syntax.real(p)));
  }
  return result;
}

}  // namespace aq::sql
