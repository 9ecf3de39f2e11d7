#include <algorithm>
#include <cmath>
#include <numeric>

#include "aq/classify/rule_classifier.hpp"
#include "aq/core/error.hpp"
#include "aq/rules/coverage.hpp"
#include "aq/rules/negation.hpp"
#include "aq/rules/rule_file.hpp"
#include "rules/flu_rules.hpp"
#include "support/catch.hpp"
#include "support/random_rules.hpp"
#include "support/tables.hpp"

namespace aq::test {
namespace {

// The reference: the definitions, a row and a rule at a time, in real numbers.

bool holds(const Condition& condition, Cell cell) {
  if (cell.is_missing()) return cell.missing() >= Missing::any || condition.test == Test::missing;
  if (condition.test == Test::interval) return condition.interval.contains(cell.number());
  if (condition.test != Test::values) return condition.test == Test::known;
  return (std::ranges::count(condition.values, cell.value()) > 0) != condition.negated;
}

std::size_t conditions_held(const Rule& rule, const Cases& cases, std::size_t row) {
  return std::ranges::count_if(rule.conditions, [&](const Condition& condition) {
    return holds(condition, cases.at(condition.attribute, row));
  });
}

double score(const RuleSet& rules, const Rule& rule, const Cases& cases, std::size_t row) {
  const Voting& voting = rules.voting;
  const auto right = static_cast<double>(rule.coverage.right);
  const auto matched = static_cast<double>(rule.coverage.matched);
  if (voting.scheme == Scheme::precision) return rule.weight.value_or((right + 1) / (matched + 2));
  if (voting.scheme == Scheme::odds) {
    return rule.weight.value_or(std::max(0.01, std::log((right + 1) / (matched - right + 1))));
  }
  if (voting.scheme == Scheme::aq) {
    double estimate =
        right / std::accumulate(rules.class_sizes.begin(), rules.class_sizes.end(), 0.0);
    for (const Condition& condition : rule.conditions) {
      if (holds(condition, cases.at(condition.attribute, row))) continue;
      estimate *= aq_allowance(rules.schema.attributes[condition.attribute], condition);
    }
    return estimate;
  }
  const auto held = static_cast<double>(conditions_held(rule, cases, row));
  const auto length = static_cast<double>(rule.conditions.size());
  const double factor = voting.matching_factor ? held / length : std::min(held, 1.0);
  return factor * (voting.conditional_probability ? right / matched : right) *
         (voting.specificity ? length : 1);
}

std::pair<Code, Match> reference(const RuleSet& rules, const Cases& cases, std::size_t row) {
  const Scheme scheme = rules.voting.scheme;
  std::vector<Rule> voters;
  for (const Rule& rule : rules.rules) {
    if (conditions_held(rule, cases, row) == rule.conditions.size()) voters.push_back(rule);
  }
  const Match match = voters.empty() ? Match::partial : Match::complete;
  if (scheme == Scheme::first && !voters.empty()) return {voters[0].decision, match};
  if (voters.empty() && (scheme == Scheme::lers || scheme == Scheme::aq)) voters = rules.rules;

  if (voters.empty()) return {rules.otherwise, Match::none};

  std::vector<double> supports(rules.class_sizes.size());
  const bool by_odds = scheme == Scheme::odds;
  for (Code code = 0; by_odds && code < supports.size(); ++code) {
    supports[code] = class_base(rules, code) + std::log(class_cost(rules, code));
  }
  for (const Rule& rule : voters) {
    double& a = supports[rule.decision];
    const double b =
        score(rules, rule, cases, row) * (by_odds ? 1 : class_cost(rules, rule.decision));
    a = scheme == Scheme::aq ? a + b - a * b : rules.voting.support ? a + b : std::max(a, b);
  }
  Code best = 0;
  for (Code code = 1; code < supports.size(); ++code) {
    const bool is_tie = std::abs(supports[code] - supports[best]) < 1e-10;
    if (is_tie ? rules.class_sizes[code] > rules.class_sizes[best]
               : supports[code] > supports[best]) {
      best = code;
    }
  }
  if (match == Match::partial && supports[best] == 0) return {rules.otherwise, Match::none};
  return {best, match};
}

/// Returns how many rows were decided by each kind of match.
std::array<std::size_t, 3> check_against_reference(const RuleSet& rules, const Cases& cases) {
  const Verdicts verdicts = RuleClassifier(rules, rules.schema).judge(cases, 0, cases.size());
  std::array<std::size_t, 3> kinds{};
  std::size_t different = 0;
  for (std::size_t row = 0; row < cases.size(); ++row) {
    const auto [decision, confidence] = verdicts.predictions[row];
    different += std::pair(decision, verdicts.matches[row]) != reference(rules, cases, row);
    const bool is_probability = confidence > 0 && confidence < 1;
    different += !is_probability;
    ++kinds[static_cast<std::size_t>(verdicts.matches[row])];
  }
  CHECK(different == 0);
  return kinds;
}

std::string predicted(const std::vector<RuleSet>& sets, const Table& table) {
  const RuleClassifier classifier(sets, table.schema());
  std::string names;
  for (const Prediction& prediction : classifier.classify(Cases(table, table.all_rows()))) {
    names += classifier.decision().values[prediction.decision] + ";";
  }
  return names;
}

RuleSet flu_rules_of(const std::string& rules) {
  return parse_rules(flu_header + rules + "\nOTHERWISE Flu = no\n");
}

TEST_CASE("every voting agrees with its definition") {
  Random random(1);
  std::array<std::size_t, 3> kinds{};
  for (const Voting& voting : every_voting()) {
    for (const Missing missing :
         {Missing::plain, Missing::lost, Missing::any, Missing::concept_value}) {
      RuleSet rules = random_rules(random, {.rules = 2 + random.below(15)});
      rules.voting = voting;
      rules.schema.missing = missing;
      if (voting.scheme != Scheme::aq && missing == Missing::lost) rules.costs = {1, 2.25, 0.5};
      CAPTURE(rule_file_text(rules));
      const auto seen = check_against_reference(rules, random_cases(random, rules.schema, 300));
      std::ranges::transform(kinds, seen, kinds.begin(), std::plus{});
    }
  }
  CHECK(std::ranges::min(kinds) > 100);
}

TEST_CASE("hundreds of rules agree with the definition too") {
  Random random(5);
  for (const Scheme scheme : {Scheme::lers, Scheme::first}) {
    RuleSet rules =
        random_rules(random, {.rules = 200, .least_conditions = 4, .most_conditions = 5});
    rules.voting.scheme = scheme;
    check_against_reference(rules, random_cases(random, rules.schema, 300));
  }
}

TEST_CASE("weights of either sign replace the votes, and go with the scheme that they were for") {
  Random random(2);
  for (std::size_t round = 0; round < 10; ++round) {
    RuleSet rules = random_rules(random, {.least_conditions = round % 2, .weighted = true});
    rules.voting.scheme = round < 5 ? Scheme::precision : Scheme::odds;
    rules.bases = {0.5, -1.25, 0};
    check_against_reference(rules, random_cases(random, rules.schema, 100));

    override_voting(rules, {Scheme::lers});
    CHECK(std::ranges::none_of(rules.rules,
                               [](const Rule& rule) { return rule.weight.has_value(); }));
    CHECK(rules.bases.empty());
  }
}

TEST_CASE("predictions do not depend on how rows are batched") {
  Random random(3);
  const RuleSet rules = random_rules(random);
  const Cases cases = random_cases(random, rules.schema, 5000);
  const RuleClassifier classifier(rules, rules.schema);
  const std::vector<Prediction> all = classifier.classify(cases);
  for (const std::size_t row : {0, 255, 256, 2047, 2048, 4999}) {
    const Prediction alone = classifier.judge(cases, row, row + 1).predictions.at(0);
    CHECK(alone.decision == all[row].decision);
    CHECK(alone.confidence == all[row].confidence);
  }
}

TEST_CASE("counts are those of the matching rows, without rows that lack a class") {
  Random random(4);
  const RuleSet rules = random_rules(random, {.least_conditions = 0});
  const Cases cases = random_cases(random, rules.schema, 700);
  std::vector<Cell> classes(cases.size());
  for (Cell& actual : classes) {
    if (random.below(9) > 0) actual = Cell::of_value(random.below(3));
  }
  CoverageCounter counter(rules, rules.schema);
  counter.add(cases, classes);
  for (std::size_t i = 0; i < rules.rules.size(); ++i) {
    const Rule& rule = rules.rules[i];
    Coverage expected;
    for (std::size_t row = 0; row < cases.size(); ++row) {
      if (classes[row].is_missing() || conditions_held(rule, cases, row) < rule.conditions.size())
        continue;
      ++expected.matched;
      expected.right += classes[row].value() == rule.decision;
    }
    CHECK(counter.coverages()[i] == expected);
  }
}

TEST_CASE("Wilson's interval and lift") {
  // R: prop.test(8, 10, correct = FALSE)
  const Reliability figures = reliability({8, 10}, 0.25);
  CHECK(figures.low == Approx(0.4901625));
  CHECK(figures.high == Approx(0.9433178));
  CHECK(figures.lift == Approx(3.2));
}

TEST_CASE("enormous counts and costs do not overflow") {
  RuleSet rules = flu_rules_of(
      "R1: IF Headache = yes THEN Flu = yes [999999999999999 of 999999999999999]\n"
      "R2: IF Weakness = yes THEN Flu = no [500000000000000 of 999999999999999]");
  rules.costs = {1e15, 1e15};
  CHECK(predicted({rules}, sample_table("flu")) == "yes;yes;no;yes;no;no;no;");
}

TEST_CASE("a rule without counts decides only where no other matches") {
  const RuleSet rules =
      flu_rules_of("IF Weakness = yes THEN Flu = yes\nIF Headache = no THEN Flu = no [1 of 4]");
  CHECK(predicted({rules}, sample_table("flu")) == "yes;no;no;yes;no;no;no;");
}

TEST_CASE("rules bind to a table by name") {
  const RuleSet rules = parse_rules(flu_rules);
  const Table table = table_from(
      "WEAKNESS,extra,headache,Temperature,Flu\n"
      "no,1,no,high,no\nyes,1,no,tepid,yes\nno,2,yes,normal,yes\n");
  // An unseen value satisfies both negations: R2 and R3 tie, and the larger class wins.
  CHECK(predicted({rules}, table) == "no;yes;yes;");
  CHECK_THROWS_WITH(
      predicted({rules}, table_from("Headache,Weakness,Flu\nno,no,no\nyes,yes,yes\n")),
      ContainsSubstring("'Temperature'"));

  const RuleSet coded = parse_rules(
      "decision y: a, b\nattribute k: 1, 2, 3\n"
      "IF k in {1, 3} THEN y = a [2 of 2]\nOTHERWISE y = b\n");
  CHECK(predicted({coded}, table_from("k,y\n1,a\n2,b\n3.0,a\n2.5,b\n")) == "a;b;a;b;");
}

TEST_CASE("other classes score as the rest of rules for one class") {
  RuleSet rules = parse_rules(
      "decision y: b, \"not b\"\nattribute x: number\n"
      "IF x > 1.5 THEN y = b [1 of 1]\nOTHERWISE y = \"not b\"\n");
  const Table table = table_from("x,y\n1.1,a\n2.2,b\n3.3,c\n0.4,c\n");
  const RuleClassifier classifier(rules, table.schema());
  CHECK(classifier.decision().values == std::vector<std::string>{"a", "b", "c", "not b"});
  CHECK(classifier.scored_as(0) == 3);
  CHECK(classifier.scored_as(1) == 1);
  CHECK(classifier.scored_as(Cell::unseen) == 3);
  recount(rules, table, table.all_rows());
  CHECK(rules.class_sizes == std::vector<std::size_t>{1, 3});
  CHECK(rules.rules[0].coverage == Coverage{1, 2});
}

TEST_CASE("several rule sets have one vote each, and the surer wins a tie") {
  const RuleSet strong = flu_rules_of("IF Headache is known THEN Flu = yes [900 of 900]");
  const RuleSet by_headache = flu_rules_of("IF Headache = yes THEN Flu = yes [3 of 3]");
  const RuleSet by_weakness = flu_rules_of("IF Weakness = yes THEN Flu = yes [3 of 4]");
  const Table flu = sample_table("flu");
  CHECK(predicted({strong, by_headache, by_weakness}, flu) == "yes;yes;no;yes;yes;no;yes;");
  CHECK(predicted({by_headache, strong}, flu) == "yes;yes;yes;yes;yes;yes;yes;");
}

TEST_CASE("restating a condition keeps the values that it allows") {
  Condition condition{0, Test::values, false, {0, 2, 3}};
  restate(condition, 4, Negation::automatic);
  CHECK(condition == Condition{0, Test::values, true, {1}});
  restate(condition, 4, Negation::never);
  CHECK(condition == Condition{0, Test::values, false, {0, 2, 3}});
  restate(condition, 6, Negation::always);
  CHECK(condition == Condition{0, Test::values, true, {1, 4, 5}});
  restate(condition, 6, Negation::automatic);
  CHECK_FALSE(condition.negated);
}

TEST_CASE("sets of values from a large domain match the rows that they list") {
  constexpr Code domain = 3000;
  RuleSet rules{{{{"a"}}, {"class", Type::nominal, {"p"}}}, {1}};
  for (Code value = 0; value < domain; ++value) {
    rules.schema.attributes[0].values.push_back(std::to_string(value));
  }
  for (const Code step : {2U, 3U, 7U, domain}) {
    for (const bool negated : {false, true}) {
      Condition condition{0, Test::values, negated};
      for (Code value = 0; value < domain; value += step) condition.values.push_back(value);
      rules.rules.push_back({.conditions = {condition}});
    }
  }
  Random random(4);
  const Cases cases = random_cases(random, rules.schema, 600);
  CoverageCounter counter(rules, rules.schema);
  counter.add(cases, std::vector(cases.size(), Cell::of_value(0)));
  for (std::size_t rule = 0; rule < rules.rules.size(); ++rule) {
    std::size_t matched = 0;
    for (std::size_t row = 0; row < cases.size(); ++row) {
      matched += conditions_held(rules.rules[rule], cases, row);
    }
    CHECK(counter.coverages()[rule].matched == matched);
  }
}

}  // namespace
}  // namespace aq::test
