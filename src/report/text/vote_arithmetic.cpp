#include "report/text/vote_arithmetic.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "aq/core/format.hpp"
#include "aq/core/order.hpp"
#include "aq/rules/risk.hpp"
#include "aq/rules/rule_text.hpp"

namespace aq {
namespace {

/// Under partial matching nearly every rule has a vote; a class's smaller ones are shown as one.
constexpr std::size_t partial_rules_shown = 10;
constexpr std::size_t risk_rules_shown = 20;

std::string figure(double amount) {
  return amount == std::round(amount) ? aq::format("{:.0f}", amount) : aq::format("{:.6g}", amount);
}

std::string factor_text(const Factor& factor, const Coverage& coverage) {
  const auto [right, matched] = coverage;
  switch (factor.kind) {
    case Factor::weight: return "weight " + figure(factor.value);
    case Factor::strength: return "strength " + figure(factor.value);
    case Factor::specificity: return "specificity " + figure(factor.value);
    case Factor::probability: return aq::format("probability {}/{}", right, matched);
    case Factor::precision: return aq::format("precision ({} + 1)/({} + 2)", right, matched);
    case Factor::log_odds: break;
  }
  return aq::format("log-odds ln(({} + 1)/({} + 1)){}", right, matched - right,
                    2 * right > matched ? "" : ", raised to the least vote");
}

/// One rule set's reasons for one case.
class Explanation {
 public:
  Explanation(const Voter& voter, const Tally& tally, const Cases& cases, std::size_t row)
      : rules_(voter.rules()), tally_(tally), matcher_(voter.matcher()) {
    Matcher::Block block(matcher_);
    block.load(cases, row);
    block.count_satisfied(0, satisfied_);
  }

  std::string text() const {
    const std::string outcome = decision_text(rules_.schema, tally_.elected);
    if (tally_.match == Match::none) return "No rule matches: OTHERWISE " + outcome + "\n";
    if (rules_.voting.scheme == Scheme::first) {
      return "The first rule that matches decides (voting first).\n" +
             rule_line(tally_.fired[0].rule);
    }
    if (is_risk_model(rules_) && rules_.calibration == Calibration{}) return risk_text();
    std::string text = aq::format("{} (voting {}).\n",
                                  tally_.match == Match::complete
                                      ? "Complete matching"
                                      : "Partial matching, as no rule matches completely",
                                  voting_text(rules_.voting));
    std::vector<std::vector<Ballot>> by_class(tally_.supports.size());
    for (const Ballot& ballot : tally_.fired) {
      by_class[rules_.rules[ballot.rule].decision].push_back(ballot);
    }
    for (Code code = 0; code < by_class.size(); ++code) {
      if (!by_class[code].empty() || rules_.voting.scheme == Scheme::odds) {
        text += "\n" + class_text(code, by_class[code]);
      }
    }
    return text + "\n" + outcome + victory_text();
  }

 private:
  /// A rule without strength has the least vote that there is, which only breaks ties.
  Vote shown(const Ballot& ballot) const {
    const Rule& rule = rules_.rules[ballot.rule];
    const bool only_breaks_ties =
        has_partial_matching(rules_.voting) && !rule.weight && rule.coverage.right == 0;
    return only_breaks_ties ? 0 : ballot.vote;
  }

  std::vector<Vote> shown_supports() const {
    if (!has_partial_matching(rules_.voting)) return {std::from_range, tally_.supports};
    std::vector<Vote> supports(tally_.supports.size());
    for (const Ballot& ballot : tally_.fired) {
      Vote& support = supports[rules_.rules[ballot.rule].decision];
      support = best_rule_decides(rules_.voting) ? std::max(support, shown(ballot))
                                                 : support + shown(ballot);
    }
    return supports;
  }

  std::string victory_text() const {
    const Code winner = tally_.elected;
    if (std::ranges::count(tally_.supports, tally_.supports[winner]) > 1) {
      return " wins a tie: that goes to the larger training class, then to the one listed first.\n";
    }
    if (std::ranges::count(supports_, supports_[winner]) == 1) return " has most support.\n";
    return aq::format(
        " wins a tie: rules without strength break it, for the class with more {}.\n",
        tally_.match == Match::complete ? "of them that match" : "of their conditions that hold");
  }

  /// The risk of the positive class as each rule moves it, the strongest first.
  std::string risk_text() const {
    const Code positive = positive_class(rules_).value_or(0);
    double log_odds = class_base(rules_, positive) - class_base(rules_, 1 - positive);
    std::string text = aq::format("The probability of {} starts at {:.3g} (voting odds).\n\n",
                                  decision_text(rules_.schema, positive), sigmoid(log_odds));
    std::vector<Ballot> ballots(std::from_range, tally_.fired);
    sort_descending(ballots, [](const Ballot& ballot) { return std::abs(ballot.vote); });
    double total = 0;
    double listed = log_odds;
    for (std::size_t i = 0; i < ballots.size(); ++i) {
      const Rule& rule = rules_.rules[ballots[i].rule];
      const double points = points_of(rules_, rule);
      total += points;
      log_odds += points * rules_.point_worth.value_or(1);
      if (i >= risk_rules_shown) continue;
      listed = log_odds;
      text += rule_line(ballots[i].rule);
      text += aq::format("      {} {:+.6g}: odds x {:.3g}, which makes it {:.3g}\n",
                         rules_.point_worth ? "points" : "log-odds", points,
                         odds_ratio(rules_, rule), sigmoid(log_odds));
    }
    if (ballots.size() > risk_rules_shown) {
      text += aq::format("  {}\n      odds x {:.3g}, which makes it {:.3g}\n",
                         counted(ballots.size() - risk_rules_shown, "weaker rule"),
                         std::exp(log_odds - listed), sigmoid(log_odds));
    }
    if (rules_.point_worth) text += aq::format("  Total points: {}\n", figure(total));
    if (rules_.threshold) return text + "\n";
    const double missed = class_cost(rules_, positive);
    const double mistaken = class_cost(rules_, 1 - positive);
    return text + aq::format("\n{} is predicted above {:.3g}{}.\n",
                             decision_text(rules_.schema, positive), mistaken / (missed + mistaken),
                             missed == mistaken ? "" : ", by the costs");
  }

  double amount(Vote vote) const { return static_cast<double>(vote) / tally_.unit; }

  /// AQ15's estimate of probability that a vote, or a sum of them, stands for.
  double estimate(Vote vote, Code decision) const {
    return -std::expm1(-amount(vote) / class_cost(rules_, decision));
  }

  std::string rule_line(std::size_t index) const {
    const Rule& rule = rules_.rules[index];
    return aq::format("  {}: {}  [{} of {}]\n", rules_.label(index), rule_text(rules_.schema, rule),
                      rule.coverage.right, rule.coverage.matched);
  }

  std::vector<Condition> failed_conditions(std::size_t index) const {
    std::vector<Condition> failed;
    const std::vector<Condition>& conditions = rules_.rules[index].conditions;
    for (std::size_t i = 0; i < conditions.size(); ++i) {
      const std::size_t place = matcher_.first_condition(index) + i;
      if (satisfied_[place + 1] == satisfied_[place]) failed.push_back(conditions[i]);
    }
    return failed;
  }

  std::vector<std::string> factors(std::size_t index, const std::vector<Condition>& failed) const {
    const Rule& rule = rules_.rules[index];
    const Voting& voting = rules_.voting;
    std::vector<std::string> factors;
    if (voting.scheme == Scheme::aq) {
      const std::size_t cases = rules_.training_rows();
      const bool is_counted = cases > 0 && !rule.weight;
      factors.push_back("share of cases " + (is_counted
                                                 ? aq::format("{}/{}", rule.coverage.right, cases)
                                                 : figure(scores_[index])));
      for (const Condition& condition : failed) {
        factors.push_back(
            "allowed " +
            figure(aq_allowance(rules_.schema.attributes[condition.attribute], condition)));
      }
      return factors;
    }
    if (!failed.empty() && voting.matching_factor) {
      factors.push_back(aq::format("matching factor {}/{}", rule.conditions.size() - failed.size(),
                                   rule.conditions.size()));
    }
    const auto [first, second] = vote_factors(rule, voting);
    factors.push_back(factor_text(first, rule.coverage));
    if (second) factors.push_back(factor_text(*second, rule.coverage));
    if (rules_.point_worth) factors.push_back("point " + figure(*rules_.point_worth));
    const double cost = class_cost(rules_, rule.decision);
    if (cost != 1 && voting.scheme != Scheme::odds) factors.push_back("cost " + figure(cost));
    return factors;
  }

  std::vector<std::string> base_terms(Code decision) const {
    if (rules_.voting.scheme != Scheme::odds) return {};
    std::vector<std::string> terms = {"base " + figure(class_base(rules_, decision))};
    const double cost = class_cost(rules_, decision);
    if (cost != 1) terms.push_back(aq::format("ln(cost {})", figure(cost)));
    return terms;
  }

  std::string vote_text(Vote vote, Code decision) const {
    return figure(rules_.voting.scheme == Scheme::aq ? estimate(vote, decision) : amount(vote));
  }

  /// The rule, the conditions that fail, and the arithmetic of its vote.
  std::string ballot_text(const Ballot& ballot, const std::string& vote) const {
    const std::vector<Condition> failed = failed_conditions(ballot.rule);
    std::string text = rule_line(ballot.rule);
    if (!failed.empty()) text += "      fails: " + conditions_text(rules_.schema, failed) + "\n";
    const std::string product = joined(factors(ballot.rule, failed), " x ");
    const bool is_bare_weight = product == "weight " + vote;
    return text + "      " + product + (is_bare_weight ? "" : " = " + vote) + "\n";
  }

  /// How the terms make up a class's support.
  std::string support_text(Code decision, const std::vector<std::string>& terms) const {
    const Vote support = supports_[decision];
    const bool by_estimate = rules_.voting.scheme == Scheme::aq;
    std::string text = vote_text(support, decision);
    if (terms.size() == 1) {
      if (rules_.voting.scheme == Scheme::odds) text = terms.front();
    } else if (best_rule_decides(rules_.voting)) {
      text = aq::format("the best of {} = {}", joined(terms, ", "), text);
    } else if (by_estimate) {
      text = aq::format("{} combined by a + b - ab = {}", joined(terms, ", "), text);
    } else {
      text = aq::format("{} = {}", joined(terms, " + "), text);
    }
    if (!by_estimate || rules_.costs.empty()) return text;
    return aq::format("{}; -ln(1 - that) x cost {} = {}", text,
                      figure(class_cost(rules_, decision)), figure(amount(support)));
  }

  std::string class_text(Code decision, std::vector<Ballot> ballots) const {
    const std::size_t count = ballots.size();
    if (tally_.match == Match::partial && count > partial_rules_shown) {
      sort_descending(ballots, &Ballot::vote);
      ballots.resize(partial_rules_shown);
    }
    std::string text;
    std::vector<std::string> terms = base_terms(decision);
    Vote rest = supports_[decision];
    for (const Ballot& ballot : ballots) {
      text += ballot_text(ballot, terms.emplace_back(vote_text(shown(ballot), decision)));
      rest -= shown(ballot);
    }
    if (count > ballots.size() && !best_rule_decides(rules_.voting)) {
      terms.push_back(aq::format("{} from {}", vote_text(rest, decision),
                                 counted(count - ballots.size(), "more rule")));
    }
    return aq::format("{}  Support for {}: {}\n", text, decision_text(rules_.schema, decision),
                      support_text(decision, terms));
  }

  const RuleSet& rules_;
  const Tally& tally_;
  const Matcher& matcher_;
  std::vector<std::uint32_t> satisfied_;
  std::vector<Vote> supports_ = shown_supports();
  std::vector<double> scores_ = aq_scores(rules_);
};

}  // namespace

std::string vote_arithmetic(const Voter& voter, const Tally& tally, const Cases& cases,
                            std::size_t row) {
  return Explanation(voter, tally, cases, row).text();
}

}  // namespace aq
