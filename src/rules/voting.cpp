#include "aq/rules/voting.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "aq/core/order.hpp"

namespace aq {
namespace {

/// 720720 is a multiple of 1 to 16, so that sums of small fractions tie when they should.
constexpr double finest_unit = 720720.0 * 1024;
/// Makes a weight of up to nine decimals an exact vote, so that sums tie when they should.
constexpr double decimal_unit = 1e9;
/// AQ15's scores under partial matching are products of many fractions.
constexpr double finest_aq_unit = finest_unit * 1024;
constexpr double largest_sum = 0x1p61;
/// Keeps the logarithm finite for a rule that covers every case.
constexpr double highest_aq_score = 0.999999;

/// A rule that is wrong as often as right still speaks for its class.
constexpr double least_log_odds = 0.01;

/// Each rule's vote as a real number, before costs.
std::vector<double> worths(const RuleSet& rules) {
  std::vector<double> worth;
  if (rules.voting.scheme == Scheme::aq) {
    worth = aq_scores(rules);
    for (double& score : worth) score = -std::log(1 - score);
    return worth;
  }
  worth.reserve(rules.rules.size());
  for (const Rule& rule : rules.rules) {
    const auto [first, second] = vote_factors(rule, rules.voting);
    worth.push_back(first.value * (second ? second->value : 1));
  }
  return worth;
}

Votes fixed_point_votes(const RuleSet& rules, bool with_costs) {
  const auto cost = [&](Code code) { return with_costs ? class_cost(rules, code) : 1; };
  std::vector<double> worth = worths(rules);
  const bool by_odds = rules.voting.scheme == Scheme::odds;
  std::vector<double> bases(rules.class_sizes.size());
  const double point = rules.point_worth.value_or(1);
  double total = 0;
  for (Code code = 0; by_odds && code < bases.size(); ++code) {
    bases[code] = class_base(rules, code) + std::log(cost(code));
    // The same bound with costs and without, and so the same unit.
    total += std::abs(class_base(rules, code)) + std::abs(std::log(class_cost(rules, code)));
  }
  for (std::size_t i = 0; i < worth.size(); ++i) {
    worth[i] *= by_odds ? point : cost(rules.rules[i].decision);
    total += std::abs(worth[i]);
  }
  total *= static_cast<double>(rules.schema.decision.values.size() + 1);

  Votes votes{.unit = rules.voting.scheme == Scheme::aq ? finest_aq_unit : finest_unit};
  const bool is_decimal =
      by_odds && !rules.has_version_1_votes &&
      std::ranges::any_of(rules.rules, [](const Rule& rule) { return rule.weight.has_value(); });
  if (is_decimal) votes.unit = decimal_unit;
  while (total * votes.unit > largest_sum) votes.unit /= is_decimal ? 10 : 2;
  votes.bases.reserve(bases.size());
  for (const double base : bases) votes.bases.push_back(std::llround(base * votes.unit));
  votes.rules.reserve(worth.size());
  for (std::size_t i = 0; i < worth.size(); ++i) {
    const Rule& rule = rules.rules[i];
    // A rule without strength, such as one written by hand, still decides where no other does.
    const auto fixed = [&](double amount) {
      const Vote vote = std::llround(amount * votes.unit);
      return rule.weight ? vote : std::max<Vote>(vote, 1);
    };
    const auto length = static_cast<double>(std::max<std::size_t>(rule.conditions.size(), 1));
    votes.rules.push_back({fixed(worth[i]), fixed(worth[i] / length)});
    if (by_odds && rules.point_worth && rule.weight) {
      // Equal totals of whole points must give equal supports.
      votes.rules.back().complete = std::llround(*rule.weight * std::round(point * votes.unit));
    }
  }
  return votes;
}

/// Counts can only speak for a class.
void drop_weights(RuleSet& rules) {
  const auto is_against = [&](const Rule& rule) {
    return rules.voting.scheme == Scheme::odds && rule.weight.value_or(0) < 0;
  };
  if (rules.class_sizes.size() != 2) std::erase_if(rules.rules, is_against);
  for (Rule& rule : rules.rules) {
    if (is_against(rule)) {
      rule.decision = 1 - rule.decision;
      rule.coverage.right = rule.coverage.matched - rule.coverage.right;
    }
    rule.weight.reset();
  }
}

}  // namespace

std::string_view match_name(Match match) {
  return match == Match::complete ? "complete" : match == Match::partial ? "partial" : "default";
}

std::pair<Factor, std::optional<Factor>> vote_factors(const Rule& rule, const Voting& voting) {
  if (rule.weight) return {{Factor::weight, *rule.weight}, {}};
  const auto right = static_cast<double>(rule.coverage.right);
  const auto matched = static_cast<double>(rule.coverage.matched);
  if (voting.scheme == Scheme::odds) {
    const double log_odds = std::log((right + 1) / (matched - right + 1));
    return {{Factor::log_odds, std::max(log_odds, least_log_odds)}, {}};
  }
  if (voting.scheme != Scheme::lers) return {{Factor::precision, (right + 1) / (matched + 2)}, {}};
  const Factor first = voting.conditional_probability
                           ? Factor{Factor::probability, right / std::max(matched, 1.0)}
                           : Factor{Factor::strength, right};
  if (!voting.specificity) return {first, {}};
  return {first, Factor{Factor::specificity, static_cast<double>(rule.stated_specificity())}};
}

Votes rule_votes(const RuleSet& rules) { return fixed_point_votes(rules, true); }

Votes plain_votes(const RuleSet& rules) { return fixed_point_votes(rules, false); }

std::vector<Code> tie_order(const RuleSet& rules) {
  std::vector<Code> order(rules.class_sizes.size());
  std::iota(order.begin(), order.end(), Code{0});
  sort_descending(order, [&rules](Code code) { return rules.class_sizes[code]; });
  return order;
}

void override_voting(RuleSet& rules, const Voting& voting) {
  if (voting.scheme != rules.voting.scheme) {
    drop_weights(rules);
    for (Rule& rule : rules.rules) rule.decided.reset();
    rules.bases.clear();
    rules.calibration = {};
    rules.threshold.reset();
    rules.point_worth.reset();
    rules.has_version_1_votes = false;
  }
  rules.voting = voting;
}

std::vector<double> aq_scores(const RuleSet& rules) {
  auto cases = static_cast<double>(rules.training_rows());
  if (cases == 0) {
    // LERS's files do not say how many there were; rules that cover them all bound the number.
    cases = 1;
    for (const Rule& rule : rules.rules) cases += static_cast<double>(rule.coverage.right);
  }
  std::vector<double> scores;
  scores.reserve(rules.rules.size());
  for (const Rule& rule : rules.rules) {
    const double score = rule.weight.value_or(static_cast<double>(rule.coverage.right) / cases);
    scores.push_back(std::clamp(score, 0.0, highest_aq_score));
  }
  return scores;
}

double aq_allowance(const Attribute& attribute, const Condition& condition) {
  if (condition.test == Test::values && !attribute.values.empty()) {
    const std::size_t domain = attribute.values.size();
    const std::size_t listed = condition.values.size();
    return static_cast<double>(condition.negated ? domain - listed : listed) /
           static_cast<double>(domain);
  }
  const Interval& interval = condition.interval;
  const bool two_sided = condition.test == Test::interval && std::isfinite(interval.low) &&
                         std::isfinite(interval.high);
  const bool is_flag = interval.low == interval.high && (interval.low == 0 || interval.low == 1);
  return two_sided && !is_flag ? 1.0 / 3 : 0.5;
}

Vote aq_vote(double score, double scale) { return std::llround(-std::log(1 - score) * scale); }

}  // namespace aq
