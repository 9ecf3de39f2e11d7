#include <algorithm>
#include <cmath>
#include <limits>
#include <set>
#include <utility>

#include "aq/core/error.hpp"
#include "aq/core/format.hpp"
#include "aq/rules/lers_file.hpp"
#include "aq/rules/rule_file.hpp"
#include "aq/rules/rule_text.hpp"
#include "aq/rules/voting.hpp"
#include "rules/files/lers_marks.hpp"

namespace aq {
namespace {

constexpr std::size_t most_rules = 1'000'000;
/// A set that would need more negations than this is split, unless negation is asked for.
constexpr std::size_t most_negations = 32;

bool has_balanced_brackets(std::string_view name) {
  int depth = 0;
  for (const char c : name) {
    depth += c == '(' ? 1 : c == ')' ? -1 : 0;
    if (depth < 0) return false;
  }
  return depth == 0;
}

/// `name` with `_` for whatever would make it read back as another.
std::string readable_name(std::string_view name, bool is_attribute) {
  std::string text = replaced(printable(name), {{'!', "_"}, {',', is_attribute ? "_" : ","}});
  if (!has_balanced_brackets(text)) text = replaced(text, {{'(', "_"}, {')', "_"}});
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == ' ' && (i == 0 || i + 1 == text.size() || text[i - 1] == ' ')) text[i] = '_';
  }
  return text.empty() ? "_" : text;
}

/// The ways to satisfy one condition, each a conjunction that LERS can state.
using Alternatives = std::vector<std::vector<Condition>>;

class LersWriter {
 public:
  LersWriter(RuleSet rules, Negation negation) : rules_(std::move(rules)), negation_(negation) {}

  std::string write(const Monitor& monitor, const std::function<void(RuleSet&)>& recount) {
    drop_settings();
    for (const Rule& rule : std::exchange(rules_.rules, {})) translate(rule);
    if (rules_.rules.empty()) throw DataError("there is no rule that LERS's format can state");
    if (recount) recount(rules_);
    if (was_split_) {
      differs(recount ? "rules with a set of values are split into one a value, each with its own "
                        "strength, so votes can differ"
                      : "rules with a set of values are split into one a value; each keeps the "
                        "triple of the whole, and partial matching can differ");
    }
    std::string body;
    for (const Rule& rule : rules_.rules) body += rule_lines(rule);

    const std::string lasting =
        "LERS's format has no OTHERWISE and no class sizes: ties, and cases that match no "
        "condition, can fall differently";
    monitor.note(lasting);
    std::string text = aq::format("{}{}\n! {}\n", lers_count_comment, rules_.rules.size(), lasting);
    for (const std::string& difference : differences_) {
      monitor.warn("in LERS's format, " + difference);
      text += "! Here " + difference + "\n";
    }
    text += aq::format("{}\n{}\n", body, lers_end_comment);
    check_rule_file_size(text);
    return text;
  }

 private:
  void differs(std::string difference) { differences_.insert(std::move(difference)); }

  void drop_settings() {
    if (rules_.voting.scheme != Scheme::lers) {
      throw UsageError(aq::format(
          "LERS's format has only its own voting, and these rules were made for 'voting {}', so "
          "they would give other classes: add --voting lers to accept that",
          voting_text(rules_.voting)));
    }
    if (rules_.voting != Voting{}) {
      differs(aq::format("the switches of 'voting {}' are lost: give them again when classifying",
                         voting_text(rules_.voting)));
    }
    if (rules_.threshold) differs("the threshold is lost");
    override_voting(rules_, {});
    if (std::ranges::any_of(rules_.rules,
                            [](const Rule& rule) { return rule.weight.has_value(); })) {
      differs("weights are lost");
    }
    if (!rules_.costs.empty()) differs("costs are lost");
    if (rules_.schema.missing != Missing::plain || !rules_.schema.missing_marks.empty()) {
      differs("the marks and meaning of missing cells are lost, and come from the data file");
    }
    if (std::ranges::any_of(rules_.schema.attributes,
                            [](const Attribute& one) { return one.scale.percent > 0; })) {
      differs("per cent signs are lost: the data must hold 12 or 12%, and not 0.12");
    }
    if (rules_.schema.notation != Notation{}) {
      differs("--case, --decimal and --date-format are lost: give them again when classifying");
    }
  }

  Alternatives alternatives(Condition condition) {
    const Attribute& attribute = rules_.schema.attributes[condition.attribute];
    if (condition.test == Test::missing) {
      differs(
          "'is missing' is written (attribute,?), which lers-classify reads back but LERS itself "
          "never matches: for LERS, induce with --missing lost");
      return {{condition}};
    }
    if (attribute.is_numeric() && condition.test == Test::known) condition.test = Test::interval;
    if (condition.test == Test::interval) return {{condition}};
    if (condition.test == Test::known) condition = {condition.attribute, Test::values, true};
    if (!attribute.is_numeric()) restate_for_lers(condition, attribute.values.size());

    Alternatives ways(condition.negated ? 1 : 0);
    for (const Code value : condition.values) {
      const Condition single{condition.attribute, Test::values, condition.negated, {value}};
      (condition.negated ? ways.back() : ways.emplace_back()).push_back(single);
    }
    if (condition.negated && condition.values.empty())
      return {{{condition.attribute, Test::known}}};
    if (condition.negated && condition.values.size() > 1) {
      differs("a set of values takes several negations, so partial matching can differ");
    }
    return ways;
  }

  void restate_for_lers(Condition& condition, std::size_t domain_size) {
    const bool was_negated = condition.negated;
    const std::size_t listed = condition.values.size();
    if (negation_ == Negation::never && was_negated && listed == domain_size) {
      condition = {condition.attribute};  // Only unseen values satisfied it.
    } else if (negation_ != Negation::automatic) {
      restate(condition, domain_size, negation_);
    } else if (!was_negated && listed > 1 && domain_size - listed <= most_negations) {
      restate(condition, domain_size, Negation::always);
    }
    if (condition.negated != was_negated) {
      differs(
          "conditions gain or lose negation, so values not seen in training can match "
          "differently");
    }
  }

  void translate(const Rule& rule) {
    if (rule.conditions.empty()) differs("a rule has no conditions, which LERS itself refuses");
    std::vector<Rule> parts = {rule};
    parts[0].conditions.clear();
    parts[0].specificity = rule.stated_specificity();
    for (const Condition& condition : rule.conditions) {
      const Alternatives ways = alternatives(condition);
      if (rules_.rules.size() + parts.size() * ways.size() > most_rules) {
        throw DataError(aq::format(
            "LERS's format would need over {} rules for these: try --negation always", most_rules));
      }
      std::vector<Rule> longer;
      for (const Rule& part : parts) {
        for (const std::vector<Condition>& way : ways) {
          std::vector<Condition>& conditions = longer.emplace_back(part).conditions;
          conditions.insert(conditions.end(), way.begin(), way.end());
        }
      }
      parts = std::move(longer);
    }
    was_split_ = was_split_ || parts.size() > 1;
    rules_.rules.insert(rules_.rules.end(), parts.begin(), parts.end());
  }

  /// Closed at both ends: an open end moves to the next number, and an absent one far away.
  std::string interval_symbol(const Interval& interval) {
    const auto end = [&](double bound, bool closed, double other, double inward) {
      if (std::isinf(bound)) {
        const double far = std::isfinite(other) && std::abs(other) >= 1e12 ? 1e308 : 1e15;
        return std::copysign(far, bound);
      }
      if (closed) return bound;
      return bound == 0 ? std::copysign(std::numeric_limits<double>::min(), inward)
                        : std::nextafter(bound, inward);
    };
    constexpr double infinity = std::numeric_limits<double>::infinity();
    if (std::isinf(interval.low) || std::isinf(interval.high)) {
      differs("intervals have two closed ends, so numbers beyond those written match none");
    }
    return shortest_decimal(end(interval.low, interval.low_closed, interval.high, infinity)) +
           ".." +
           shortest_decimal(end(interval.high, interval.high_closed, interval.low, -infinity));
  }

  std::string written(const std::string& name, std::string text) {
    if (text != name) {
      differs(
          aq::format("{} is written {}, and the data must spell it so", cited(name), cited(text)));
    } else if (name.find_first_of(" (),&^") != std::string::npos) {
      differs("some names hold spaces or punctuation, which other programs may not read");
    }
    return text;
  }

  std::string pair_text(const Attribute& attribute, const std::string& value) {
    return "(" + written(attribute.name, readable_name(attribute.name, true)) + "," + value + ")";
  }

  std::string condition_pair(const Condition& condition) {
    const Attribute& attribute = rules_.schema.attributes[condition.attribute];
    if (attribute.type == Type::date) differs("dates are numbers of seconds since 1970");
    if (condition.test == Test::known) return pair_text(attribute, "not ?");
    if (condition.test == Test::missing) return pair_text(attribute, "?");
    if (condition.test == Test::interval) {
      return pair_text(attribute, interval_symbol(condition.interval));
    }
    const std::string& value = attribute.values[condition.values[0]];
    if (value == rare_value)
      differs(aq::format("{} is one value, and no longer stands for those that are not listed",
                         cited(value)));
    std::string text = readable_name(value, false);
    if (text.starts_with("not ")) text[3] = '_';
    if (text.starts_with(lers_negation_sign)) text.replace(0, lers_negation_sign.size(), "_");
    if (text == "?") text = "_";
    return pair_text(attribute, (condition.negated ? "not " : "") + written(value, text));
  }

  std::string rule_lines(const Rule& rule) {
    std::vector<std::string> pairs;
    pairs.reserve(rule.conditions.size());
    for (const Condition& condition : rule.conditions) pairs.push_back(condition_pair(condition));
    const Attribute& decision = rules_.schema.decision;
    const std::string& name = decision.values[rule.decision];
    return aq::format("\n{}, {}, {}\n{} -> {}\n", rule.stated_specificity(), rule.coverage.right,
                      rule.coverage.matched, joined(pairs, " & "),
                      pair_text(decision, written(name, readable_name(name, false))));
  }

  RuleSet rules_;
  Negation negation_;
  std::set<std::string> differences_;
  bool was_split_ = false;
};

}  // namespace

std::string lers_file_text(RuleSet rules, Negation negation, const Monitor& monitor,
                           const std::function<void(RuleSet&)>& recount) {
  return LersWriter(std::move(rules), negation).write(monitor, recount);
}

}  // namespace aq
