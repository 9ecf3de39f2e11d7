#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <numeric>
#include <ranges>

#include "aq/core/format.hpp"
#include "export/sql/model.hpp"

namespace aq::sql {
namespace {

/// A vote that a class gets where a test holds.
struct Term {
  std::string test;
  Vote vote = 0;
  /// The label of the rule that it stands for, if it is for one alone.
  std::string label;
};
using TermsByClass = std::vector<std::vector<Term>>;

std::string if_holds(const Term& term, std::string_view amount, std::string_view zero) {
  return aq::format("CASE WHEN {} THEN {} ELSE {} END{}", term.test, amount, zero,
                    term.label.empty() ? "" : " /* " + term.label + " */");
}

/// Each class's support from its rules' votes.
Expressions combined(const Model& model, std::vector<Expressions> votes) {
  Expressions supports;
  for (Expressions& own : votes) {
    const bool takes_best = best_rule_decides(model.rules.voting);
    if (takes_best || own.empty()) own.emplace_back("0");
    supports.push_back(indented(takes_best ? model.syntax.greatest(std::move(own), ",\n")
                                           : chained(std::move(own), "\n+ ")));
  }
  return supports;
}

/// Writes the votes as small as they can be without changing the classes' shares.
Expressions whole_supports(const Model& model, const TermsByClass& terms) {
  Vote divisor = 0;
  double total = 0;
  for (const Term& term : std::views::join(terms)) {
    divisor = std::gcd(divisor, term.vote);
    total += std::abs(static_cast<double>(term.vote));
  }
  divisor = std::max<Vote>(divisor, 1);
  // PostgreSQL and Spark add small literals in 32 bits.
  const bool is_wide =
      model.syntax.dialect() != Dialect::sqlite &&
      total / static_cast<double>(divisor) >= std::numeric_limits<std::int32_t>::max();
  std::vector<Expressions> votes(terms.size());
  for (std::size_t code = 0; code < terms.size(); ++code) {
    for (const Term& term : terms[code]) {
      votes[code].push_back(
          if_holds(term, std::to_string(term.vote / divisor), is_wide ? "CAST(0 AS BIGINT)" : "0"));
    }
  }
  return combined(model, std::move(votes));
}

/// The base and the weights as the rule file has them. A scorecard's points are added up first.
Expressions log_odds_supports(const Model& model, const Votes& votes, const TermsByClass& terms) {
  const std::optional<double> worth = model.rules.point_worth;
  const double point = std::max(std::round(worth.value_or(1) * votes.unit), 1.0);
  const auto in_units = [](Vote vote, double unit) {
    return shortest_decimal(static_cast<double>(vote) / unit);
  };
  const bool is_sqlite = model.syntax.dialect() == Dialect::sqlite;
  Expressions supports;
  for (Code code = 0; code < terms.size(); ++code) {
    Expressions weights;
    for (const Term& term : terms[code]) {
      weights.push_back(
          if_holds(term, in_units(term.vote, point), is_sqlite ? "0" : model.syntax.real(0)));
    }
    std::string sum = model.syntax.real(static_cast<double>(votes.bases[code]) / votes.unit);
    if (!weights.empty()) {
      const std::string rules = chained(weights, "\n+ ");
      sum += " /* base */\n+ ";
      sum += worth ? aq::format("{} /* for each point */ * (\n  {})", point / votes.unit, rules)
                   : rules;
      sum = in_whole_votes(model, votes, indented(aq::format("\n{}", sum)));
    }
    supports.push_back(sum);
  }
  return supports;
}

/// A sum over rules and their conditions is one over distinct conditions, which are far fewer.
TermsByClass condition_terms(const Model& model, const Votes& votes) {
  std::map<std::pair<Code, std::string_view>, Vote> sums;
  for (std::size_t i = 0; i < votes.rules.size(); ++i) {
    for (const std::string& test : model.tests.of(i)) {
      sums[{model.rules.rules[i].decision, test}] += votes.rules[i].per_condition;
    }
  }
  TermsByClass terms(model.class_count());
  for (const auto& [key, vote] : sums) terms[key.first].push_back({std::string(key.second), vote});
  return terms;
}

}  // namespace

std::string in_whole_votes(const Model& model, const Votes& votes, const std::string& log_odds) {
  const double power = std::round(std::log10(votes.unit));
  const std::string unit =
      std::pow(10, power) == votes.unit ? aq::format("1e{}", power) : model.syntax.real(votes.unit);
  return aq::format("ROUND(({0}) * {1}) / {1}", log_odds, unit);
}

Expressions complete_supports(const Model& model, const Votes& votes) {
  TermsByClass terms(model.class_count());
  for (std::size_t i = 0; i < votes.rules.size(); ++i) {
    const Rule& rule = model.rules.rules[i];
    std::string label = model.rules.label(i);
    // Such votes are not decimal, so the weight that is added differs in its last digits.
    if (rule.weight && model.rules.has_version_1_votes) label += aq::format(": {}", *rule.weight);
    terms[rule.decision].push_back({model.tests.all_hold(i), votes.rules[i].complete, label});
  }
  return model.rules.voting.scheme == Scheme::odds ? log_odds_supports(model, votes, terms)
                                                   : whole_supports(model, terms);
}

Expressions partial_supports(const Model& model, const Votes& votes, bool with_costs) {
  const Voting& voting = model.rules.voting;
  if (voting.scheme == Scheme::lers && voting.matching_factor && !best_rule_decides(voting)) {
    return whole_supports(model, condition_terms(model, votes));
  }
  std::vector<Expressions> by_class(model.class_count());
  for (const auto& [rule, vote] : std::views::enumerate(partial_votes(model, votes, with_costs))) {
    if (vote.empty()) continue;
    by_class[model.rules.rules[rule].decision].push_back(
        aq::format("{} /* {} */", vote, model.rules.label(rule)));
  }
  return combined(model, std::move(by_class));
}

Expressions partial_votes(const Model& model, const Votes& votes, bool with_costs) {
  const RuleSet& rules = model.rules;
  const Syntax syntax = model.syntax;
  const bool by_aq = rules.voting.scheme == Scheme::aq;
  const std::vector<double> scores = by_aq ? aq_scores(rules) : std::vector<double>();
  Expressions result(rules.rules.size());
  for (const auto& [i, rule] : std::views::enumerate(rules.rules)) {
    const Expressions& tests = model.tests.of(i);
    Expressions parts;
    if (by_aq) {
      // aq_vote of the rule's score, in the classifier's order of operations.
      parts.push_back(syntax.real(scores[i]));
      for (const auto& [test, condition] : std::views::zip(tests, rule.conditions)) {
        const Attribute& attribute = rules.schema.attributes[condition.attribute];
        parts.push_back(if_holds({test}, "1", syntax.real(aq_allowance(attribute, condition))));
      }
      const double cost = with_costs ? class_cost(rules, rule.decision) : 1;
      result[i] = aq::format("CAST(FLOOR(-LN(1 - {}) * {} + 0.5) AS BIGINT)", chained(parts, " * "),
                             syntax.real(votes.unit * cost));
    } else if (tests.empty()) {
      continue;
    } else if (rules.voting.matching_factor) {
      for (const std::string& test : tests) parts.push_back(if_holds({test}, "1", "0"));
      result[i] = aq::format("({}) * CAST({} AS BIGINT)", chained(parts, " + "),
                             votes.rules[i].per_condition);
    } else {
      result[i] = if_holds({chained(tests, " OR ")}, std::to_string(votes.rules[i].complete),
                           "CAST(0 AS BIGINT)");
    }
  }
  return result;
}

}  // namespace aq::sql
