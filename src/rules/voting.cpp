#include "aq/rules/voting.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace aq {
namespace {

/// 720720 is a multiple of 1 to 16, so that sums of small fractions tie when they should.
constexpr double finest_unit = 720720.0 * 1024;
/// AQ15's scores under partial matching are products of many fractions.
constexpr double finest_aq_unit = finest_unit * 1024;
constexpr double largest_sum = 0x1p61;
/// Keeps the logarithm finite for a rule that covers every case.
constexpr double highest_aq_score = 0.999999;

/// A rule that is wrong as often as right still speaks for its class.
constexpr double least_log_odds = 0.01;

double lers_worth(const Rule& rule, const Voting& voting) {
  auto worth = static_cast<double>(rule.coverage.right);
  if (voting.conditional_probability) {
    worth /= static_cast<double>(std::max<std::size_t>(rule.coverage.matched, 1));
  }
  return voting.specificity ? worth * static_cast<double>(rule.stated_specificity()) : worth;
}

double worth_by_counts(const Rule& rule, const Voting& voting) {
  if (voting.scheme == Scheme::lers) return lers_worth(rule, voting);
  const auto right = static_cast<double>(rule.coverage.right + 1);
  const auto matched = static_cast<double>(rule.coverage.matched + 2);
  if (voting.scheme != Scheme::odds) return right / matched;
  return std::max(std::log(right / (matched - right)), least_log_odds);
}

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
    worth.push_back(rule.weight ? *rule.weight : worth_by_counts(rule, rules.voting));
  }
  return worth;
}

}  // namespace

Votes rule_votes(const RuleSet& rules) {
  std::vector<double> worth = worths(rules);
  const bool by_odds = rules.voting.scheme == Scheme::odds;
  std::vector<double> bases(rules.class_sizes.size());
  double total = 0;
  for (Code code = 0; by_odds && code < bases.size(); ++code) {
    bases[code] = class_base(rules, code) + std::log(class_cost(rules, code));
    total += std::abs(bases[code]);
  }
  for (std::size_t i = 0; i < worth.size(); ++i) {
    if (!by_odds) worth[i] *= class_cost(rules, rules.rules[i].decision);
    total += std::abs(worth[i]);
  }
  total *= static_cast<double>(rules.schema.decision.values.size() + 1);

  Votes votes{.unit = rules.voting.scheme == Scheme::aq ? finest_aq_unit : finest_unit};
  while (total * votes.unit > largest_sum) votes.unit /= 2;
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
  }
  return votes;
}

std::vector<Code> tie_order(const RuleSet& rules) {
  std::vector<Code> order(rules.class_sizes.size());
  std::iota(order.begin(), order.end(), Code{0});
  std::ranges::sort(order, [&sizes = rules.class_sizes](Code a, Code b) {
    return sizes[a] != sizes[b] ? sizes[a] > sizes[b] : a < b;
  });
  return order;
}

void override_voting(RuleSet& rules, const Voting& voting) {
  if (voting.scheme != rules.voting.scheme) {
    rules.bases.clear();
    for (Rule& rule : rules.rules) rule.weight.reset();
    rules.calibration = {};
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
  const bool two_sided = condition.test == Test::interval &&
                         std::isfinite(condition.interval.low) &&
                         std::isfinite(condition.interval.high);
  return two_sided ? 1.0 / 3 : 0.5;
}

Vote aq_vote(double score, double scale) { return std::llround(-std::log(1 - score) * scale); }

}  // namespace aq
