#include "aq/report/explain.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "aq/core/format.hpp"
#include "aq/report/text_table.hpp"
#include "aq/rules/rule_text.hpp"

namespace aq {
namespace {

/// Under partial matching nearly every rule has a vote; a class's smaller ones are shown as one.
constexpr std::size_t partial_rules_shown = 10;

std::string figure(double amount) {
  return amount == std::round(amount) ? aq::format("{:.0f}", amount) : aq::format("{:.6g}", amount);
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
    const std::string outcome = decision_text(rules_.schema, tally_.decision);
    if (tally_.match == Match::none) return "No rule matches: OTHERWISE " + outcome + "\n";
    if (rules_.voting.scheme == Scheme::first) {
      return "The first rule that matches decides (voting first).\n" +
             rule_line(tally_.fired[0].rule);
    }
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
    const bool is_tie = std::ranges::count(tally_.supports, tally_.supports[tally_.decision]) > 1;
    return text + "\n" + outcome +
           (is_tie ? " wins a tie: that goes to the larger training class, then to the one listed "
                     "first.\n"
                   : " has most support.\n");
  }

 private:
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
    const auto& [right, matched] = rule.coverage;
    const Voting& voting = rules_.voting;
    std::vector<std::string> factors;
    if (voting.scheme == Scheme::aq) {
      const std::size_t cases = rules_.training_rows();
      const bool is_counted = cases > 0 && !rule.weight;
      factors.push_back("share of cases " +
                        (is_counted ? aq::format("{}/{}", right, cases) : figure(scores_[index])));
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
    if (rule.weight) {
      factors.push_back("weight " + figure(*rule.weight));
    } else if (voting.scheme == Scheme::odds) {
      factors.push_back(aq::format("log-odds ln(({} + 1)/({} + 1)){}", right, matched - right,
                                   2 * right > matched ? "" : ", raised to the least vote"));
    } else if (voting.scheme == Scheme::precision) {
      factors.push_back(aq::format("precision ({} + 1)/({} + 2)", right, matched));
    } else {
      factors.push_back(voting.conditional_probability
                            ? aq::format("probability {}/{}", right, matched)
                            : aq::format("strength {}", right));
      if (voting.specificity) {
        factors.push_back(aq::format("specificity {}", rule.stated_specificity()));
      }
    }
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
    const Vote support = tally_.supports[decision];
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
      std::ranges::stable_sort(ballots, std::greater{}, &Ballot::vote);
      ballots.resize(partial_rules_shown);
    }
    std::string text;
    std::vector<std::string> terms = base_terms(decision);
    Vote rest = tally_.supports[decision];
    for (const Ballot& ballot : ballots) {
      text += ballot_text(ballot, terms.emplace_back(vote_text(ballot.vote, decision)));
      rest -= ballot.vote;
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
  std::vector<double> scores_ = aq_scores(rules_);
};

/// The cells that the rules look at, and the decision.
std::string row_values(const CaseReader& reader, std::size_t row) {
  TextRows lines;
  const auto add = [&](std::size_t column, Cell cell, std::string remark) {
    if (cell.is_missing()) remark = "(missing)";
    lines.push_back({"", reader.names()[column], std::string(reader.text(row, column)), remark});
  };
  for (std::size_t attribute = 0; attribute < reader.cases().attribute_count(); ++attribute) {
    const Cell cell = reader.cases().at(attribute, row);
    const bool is_unseen = cell == Cell::of_value(Cell::unseen);
    if (const auto column = reader.column_of(attribute)) {
      add(*column, cell, is_unseen ? "(not among the rules' values)" : "");
    }
  }
  if (const auto column = reader.decision_column()) add(*column, reader.actual()[row], "(actual)");
  return text_table(lines, "l");
}

}  // namespace

std::string explain_row(const RuleClassifier& classifier, const CaseReader& reader, std::size_t row,
                        const std::vector<std::string>& set_names) {
  const std::vector<Voter>& voters = classifier.voters();
  const Cases& cases = reader.cases();
  std::string text =
      aq::format("Row {}\n{}\n", reader.rows_before() + row + 1, row_values(reader, row));
  for (std::size_t set = 0; set < voters.size(); ++set) {
    if (voters.size() > 1) {
      text += aq::format("Rule set {}, {}\n", set + 1, printable(set_names[set]));
    }
    voters[set].tally(cases, row, row + 1, [&](std::size_t, const Tally& tally) {
      text += Explanation(voters[set], tally, cases, row).text() + "\n";
    });
  }
  if (voters.size() > 1) text += "Each rule set has one vote; a tie goes to the more confident.\n";
  const Prediction prediction = classifier.judge(cases, row, row + 1).predictions[0];
  const Attribute& decision = classifier.decision();
  return text + aq::format("Predicted: {} = {}, confidence {:.3f}\n", name_text(decision.name),
                           name_text(decision.values[prediction.decision]), prediction.confidence);
}

}  // namespace aq
