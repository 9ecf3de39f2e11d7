#include "aq/export/sql.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <numeric>
#include <utility>

#include "aq/core/format.hpp"
#include "aq/rules/rule_text.hpp"
#include "aq/rules/voting.hpp"
#include "export/sql_condition.hpp"

// The prediction is a single expression, so no count of rules or classes meets a limit on columns.
// A class's key is support x (classes + 1) + its rank in ties. The greatest key, modulo
// (classes + 1), is then the winner's rank, and each support is written only once.

namespace aq {
namespace {

/// Past this, compiling the expression costs an engine more time and memory than it saves.
constexpr std::size_t most_conditions_compiled = 200;
constexpr std::string_view always = "1 = 1";
constexpr std::string_view term_break = "\n        ";

/// A vote that a class gets where a test holds, or always if that is empty.
struct Term {
  std::string test;
  Vote vote = 0;
  /// The label of the rule that it stands for, if it is for one alone.
  std::string label;
};

/// Writes terms with their votes as small as they can be without changing who wins.
class TermWriter {
 public:
  explicit TermWriter(std::vector<std::vector<Term>> by_class) : by_class_(std::move(by_class)) {
    double total = 0;
    for (const std::vector<Term>& terms : by_class_) {
      for (const Term& term : terms) {
        divisor_ = std::gcd(divisor_, term.vote);
        total += std::abs(static_cast<double>(term.vote));
      }
    }
    divisor_ = std::max<Vote>(divisor_, 1);
    // PostgreSQL and Spark add small literals in 32 bits.
    const double largest_key =
        2 * (total / static_cast<double>(divisor_) + 1) * (by_class_.size() + 1);
    is_wide_ = largest_key > std::numeric_limits<std::int32_t>::max();
  }

  Vote scaled(Vote vote) const { return vote / divisor_; }

  std::vector<Expressions> write() const {
    std::vector<Expressions> written(by_class_.size());
    for (std::size_t code = 0; code < written.size(); ++code) {
      for (const Term& term : by_class_[code]) {
        std::string& text = written[code].emplace_back(
            term.test.empty() ? integer(scaled(term.vote))
                              : aq::format("CASE WHEN {} THEN {} ELSE {} END", term.test,
                                           scaled(term.vote), integer(0)));
        if (!term.label.empty()) text += " /* " + term.label + " */";
      }
    }
    return written;
  }

 private:
  std::string integer(Vote vote) const {
    return is_wide_ ? aq::format("CAST({} AS BIGINT)", vote) : std::to_string(vote);
  }

  std::vector<std::vector<Term>> by_class_;
  Vote divisor_ = 0;
  bool is_wide_ = false;
};

class PredictionWriter {
 public:
  PredictionWriter(const RuleSet& rules, SqlSyntax syntax)
      : rules_(rules), syntax_(syntax), votes_(rule_votes(rules)), order_(tie_order(rules)) {
    for (const Rule& rule : rules.rules) {
      Expressions& tests = tests_.emplace_back();
      for (const Condition& condition : rule.conditions) {
        tests.push_back(sql_condition(rules.schema, condition, syntax));
      }
    }
  }

  std::string write() const {
    if (rules_.rules.empty()) return class_name(rules_.otherwise);
    if (rules_.voting.scheme == Scheme::first) return decision_list();
    std::string stages = "  -- Rules that match completely\n  " + complete_matching();
    if (has_partial_matching(rules_.voting)) {
      stages += ",\n  -- Failing those, rules that match in part\n  " + partial_matching();
    }
    return "COALESCE(\n" + stages + ",\n  -- Otherwise\n  " + class_name(rules_.otherwise) + ")";
  }

 private:
  std::string class_name(Code code) const {
    return syntax_.text(rules_.schema.decision.values[code]);
  }

  std::string all_hold(std::size_t rule) const {
    return tests_[rule].empty() ? std::string(always) : chained(tests_[rule], " AND ");
  }

  std::string decision_list() const {
    std::string list = "CASE";
    for (std::size_t i = 0; i < tests_.size(); ++i) {
      list += aq::format("\n  WHEN {} THEN {} /* {} */", all_hold(i),
                         class_name(rules_.rules[i].decision), rules_.label(i));
    }
    return list + "\n  ELSE " + class_name(rules_.otherwise) + "\nEND";
  }

  /// One class's support from its rules' votes; empty if it has no rules.
  std::string support(Expressions votes) const {
    if (votes.empty()) return {};
    if (!best_rule_decides(rules_.voting)) {
      return chained(std::move(votes), aq::format("{}+ ", term_break));
    }
    votes.emplace_back("0");
    return syntax_.greatest(std::move(votes), aq::format(",{}", term_break));
  }

  /// The class with most support. With a `lift`, which must raise every support to 0 or more, there
  /// is always one; without, it is NULL unless some support is positive.
  std::string winner(const Expressions& supports, std::optional<Vote> lift = {}) const {
    const std::size_t modulus = order_.size() + 1;
    Expressions keys;
    Expressions names;
    if (!lift) keys.push_back(std::to_string(order_.size()));
    for (std::size_t place = order_.size(); place > 0; --place) {
      const Code code = order_[place - 1];
      const auto rank = static_cast<Vote>(names.size() + lift.value_or(0) * modulus);
      if (!supports[code].empty()) {
        keys.push_back(aq::format("({}) * {} + {}", supports[code], modulus, rank));
      } else if (lift) {
        keys.push_back(std::to_string(rank));
      }
      names.push_back(class_name(code));
    }
    return syntax_.pick(aq::format("{} % {}", syntax_.greatest(keys, ",\n      "), modulus), names);
  }

  std::string complete_matching() const {
    std::vector<std::vector<Term>> terms(order_.size());
    Vote debts = 0;
    bool all_positive = true;
    for (Code code = 0; code < terms.size(); ++code) {
      if (votes_.bases[code] == 0) continue;
      terms[code].push_back({"", votes_.bases[code], "base"});
      debts -= std::min<Vote>(votes_.bases[code], 0);
      all_positive = false;
    }
    for (std::size_t i = 0; i < tests_.size(); ++i) {
      const Vote vote = votes_.rules[i].complete;
      terms[rules_.rules[i].decision].push_back({all_hold(i), vote, rules_.label(i)});
      debts -= std::min<Vote>(vote, 0);
      all_positive = all_positive && vote > 0;
    }
    const TermWriter writer(std::move(terms));
    const Expressions supports = supports_from(writer.write());
    if (all_positive) return winner(supports);

    // With bases, or weights that can cancel, the supports do not show whether any rule matched.
    std::string choice = winner(supports, writer.scaled(debts));
    const Code by_bases =
        std::ranges::max(order_, {}, [&](Code code) { return votes_.bases[code]; });
    if (!has_partial_matching(rules_.voting) && by_bases == rules_.otherwise) return choice;
    Expressions matches;
    for (std::size_t i = 0; i < tests_.size(); ++i) matches.push_back(all_hold(i));
    return aq::format("CASE WHEN {}\n  THEN {} END",
                      chained(matches, aq::format("{}OR ", term_break)), choice);
  }

  std::string partial_matching() const {
    if (rules_.voting.scheme == Scheme::aq) return winner(estimated_supports());
    const bool by_condition = rules_.voting.matching_factor;
    if (by_condition && best_rule_decides(rules_.voting)) return winner(best_rule_supports());
    const TermWriter writer(by_condition ? condition_terms() : rule_terms());
    return winner(supports_from(writer.write()));
  }

  /// A sum over rules and their conditions is one over distinct conditions, which are far fewer.
  std::vector<std::vector<Term>> condition_terms() const {
    std::map<std::pair<Code, std::string_view>, Vote> sums;
    for (std::size_t i = 0; i < tests_.size(); ++i) {
      for (const std::string& test : tests_[i]) {
        sums[{rules_.rules[i].decision, test}] += votes_.rules[i].per_condition;
      }
    }
    std::vector<std::vector<Term>> terms(order_.size());
    for (const auto& [key, vote] : sums) {
      terms[key.first].push_back({std::string(key.second), vote});
    }
    return terms;
  }

  std::vector<std::vector<Term>> rule_terms() const {
    std::vector<std::vector<Term>> terms(order_.size());
    for (std::size_t i = 0; i < tests_.size(); ++i) {
      if (tests_[i].empty()) continue;
      terms[rules_.rules[i].decision].push_back(
          {chained(tests_[i], " OR "), votes_.rules[i].complete, rules_.label(i)});
    }
    return terms;
  }

  Expressions best_rule_supports() const {
    std::vector<Expressions> votes(order_.size());
    for (std::size_t i = 0; i < tests_.size(); ++i) {
      if (tests_[i].empty()) continue;
      Expressions held;
      for (const std::string& test : tests_[i]) {
        held.push_back("CASE WHEN " + test + " THEN 1 ELSE 0 END");
      }
      votes[rules_.rules[i].decision].push_back(aq::format(
          "({}) * CAST({} AS BIGINT)", chained(held, " + "), votes_.rules[i].per_condition));
    }
    return supports_from(std::move(votes));
  }

  /// aq_vote of each rule's score, in the classifier's order of operations.
  Expressions estimated_supports() const {
    const std::vector<double> scores = aq_scores(rules_);
    std::vector<Expressions> votes(order_.size());
    for (std::size_t i = 0; i < tests_.size(); ++i) {
      const Rule& rule = rules_.rules[i];
      Expressions factors = {syntax_.real(scores[i])};
      for (std::size_t k = 0; k < rule.conditions.size(); ++k) {
        const Condition& condition = rule.conditions[k];
        const double allowance =
            aq_allowance(rules_.schema.attributes[condition.attribute], condition);
        factors.push_back(
            aq::format("CASE WHEN {} THEN 1 ELSE {} END", tests_[i][k], syntax_.real(allowance)));
      }
      votes[rule.decision].push_back(
          aq::format("CAST(FLOOR(-LN(1 - {}) * {} + 0.5) AS BIGINT)", chained(factors, " * "),
                     syntax_.real(votes_.unit * class_cost(rules_, rule.decision))));
    }
    return supports_from(std::move(votes));
  }

  Expressions supports_from(std::vector<Expressions> votes) const {
    Expressions supports;
    supports.reserve(votes.size());
    for (Expressions& own : votes) supports.push_back(support(std::move(own)));
    return supports;
  }

  const RuleSet& rules_;
  SqlSyntax syntax_;
  Votes votes_;
  std::vector<Code> order_;
  /// By rule and condition.
  std::vector<Expressions> tests_;
};

}  // namespace

std::string rules_as_sql(const RuleSet& rules, Dialect dialect, std::string_view table) {
  const SqlSyntax syntax(dialect);
  std::string head = aq::format("-- {}, voting {}.\n", counted(rules.rules.size(), "rule"),
                                voting_text(rules.voting));
  if (rules.voting.scheme != Scheme::first) {
    head +=
        "-- Each class scores support * N + rank, so the greatest score % N is the winner's "
        "rank.\n";
  }
  std::string prediction = PredictionWriter(rules, syntax).write();
  if (rules.condition_count() > most_conditions_compiled) {
    prediction = syntax.interpreted(prediction);
  }
  return aq::format("{}SELECT t.*, {} AS predicted\nFROM {} AS t;\n", head, prediction,
                    syntax.table(table));
}

}  // namespace aq
