#include "aq/rules/risk.hpp"

#include <cmath>
#include <set>

#include "aq/rules/probability.hpp"

namespace aq {
namespace {

Code at_risk(const RuleSet& rules) { return positive_class(rules).value_or(0); }

}  // namespace

bool is_risk_model(const RuleSet& rules) {
  return rules.voting.scheme == Scheme::odds && rules.class_sizes.size() == 2;
}

double points_of(const RuleSet& rules, const Rule& rule) {
  const double vote = vote_factors(rule, rules.voting).first.value;
  return (rule.decision == at_risk(rules) ? vote : -vote) + 0.0;
}

double odds_ratio(const RuleSet& rules, const Rule& rule) {
  return std::exp(points_of(rules, rule) * rules.point_worth.value_or(1));
}

std::optional<double> risk_among(const RuleSet& rules, const Rule& rule) {
  const auto [right, matched] = rule.coverage;
  if (matched == 0) return std::nullopt;
  const std::size_t positives = rule.decision == at_risk(rules) ? right : matched - right;
  return static_cast<double>(positives) / static_cast<double>(matched);
}

std::vector<RiskOfTotal> risk_table(const RuleSet& rules) {
  constexpr double most_points = 500;
  if (!rules.point_worth || rules.calibration != Calibration{}) return {};
  std::set<long> totals = {0};
  double all_points = 0;
  for (const Rule& rule : rules.rules) {
    const double points = points_of(rules, rule);
    all_points += std::abs(points);
    if (points != std::round(points) || all_points > most_points) return {};
    for (const long total : std::set(totals)) totals.insert(total + std::lround(points));
  }
  const Code positive = at_risk(rules);
  const Code negative = 1 - positive;
  const double base = class_base(rules, positive) - class_base(rules, negative);
  const double lead = std::log(class_cost(rules, positive) / class_cost(rules, negative));
  const bool wins_ties = tie_order(rules).front() == positive;
  std::vector<RiskOfTotal> table;
  for (const long total : totals) {
    const double log_odds = base + static_cast<double>(total) * *rules.point_worth;
    const double risk = sigmoid(log_odds);
    const bool is_tie = std::abs(log_odds + lead) < 1e-9;
    const bool by_votes = is_tie ? wins_ties : log_odds + lead > 0;
    const bool is_flagged = rules.threshold ? risk >= *rules.threshold : by_votes;
    table.push_back({total, risk, is_flagged ? positive : negative});
  }
  return table;
}

}  // namespace aq
