#include "aq/rules/probability.hpp"

#include <functional>

#include "aq/classify/bayes.hpp"
#include "aq/classify/centroid.hpp"
#include "aq/classify/counterfactual.hpp"
#include "aq/classify/neighbours.hpp"
#include "aq/core/format.hpp"
#include "aq/rules/coverage.hpp"
#include "aq/rules/rule_file.hpp"
#include "aq/table/read.hpp"
#include "support/catch.hpp"
#include "support/random_rules.hpp"
#include "support/tables.hpp"

namespace aq::test {
namespace {

Estimates estimates_of(const RuleSet& rules, const Cases& cases) {
  return RuleClassifier(rules, rules.schema).estimate(cases);
}

/// The cases whose probabilities are no distribution, or disagree with the predictions.
std::size_t unsound(const Estimates& estimates, const std::vector<Prediction>& predictions) {
  std::size_t count = 0;
  for (std::size_t row = 0; row < predictions.size(); ++row) {
    const std::span<const double> own = estimates.of(row);
    const auto [decision, confidence] = predictions[row];
    const bool is_sound = std::ranges::fold_left(own, 0.0, std::plus{}) == Approx(1) &&
                          std::ranges::min(own) >= 0 && own[decision] == Approx(confidence) &&
                          estimates.predictions[row].decision == decision;
    count += is_sound ? 0 : 1;
  }
  return count;
}

TEST_CASE("every voting gives probabilities, which costs never move") {
  Random random(1);
  for (const Voting& voting : every_voting()) {
    RuleSet rules = random_rules(random, {.weighted = random.below(3) == 0});
    rules.voting = voting;
    if (random.below(2) == 0) rules.calibration = {{0.5, 0.2, 0.3}, {2, -1, 0}, {1, 2, 3}};
    const Cases cases = random_cases(random, rules.schema, 300);
    const Estimates plain = estimates_of(rules, cases);
    rules.costs = {1, 7.3, 0.4};
    const RuleClassifier costly(rules, rules.schema);
    CAPTURE(rule_file_text(rules));
    CHECK(costly.estimate(cases).probabilities == plain.probabilities);
    CHECK(unsound(costly.estimate(cases), costly.judge(cases, 0, cases.size()).predictions) == 0);
  }
}

TEST_CASE("the probabilities are those of the manual's formula") {
  const std::string head = "decision y: a (5), b (2), c (0)\nattribute x: number\n";
  const std::string tail =
      "IF x > 0 THEN y = a [3 of 4]\nIF x > 1 THEN y = b [1 of 1]\nOTHERWISE y = b\n";
  Cases cases(1, 2);
  cases.at(0, 0) = Cell::of_number(2);
  const Estimates counted = estimates_of(
      parse_rules(head + "calibration complete slope 0.5 intercept 1 prior 2\n" + tail), cases);
  const double own = sigmoid(0.5 * logit(0.75 * 3.75 / 5.5) + 1 + 2 * logit(0.6));
  CHECK(counted.of(0)[0] == Approx(own));
  CHECK(counted.of(0)[1] == Approx((1 - own) * 0.28 / 0.29));
  CHECK(counted.predictions[1].decision == 1);
  CHECK(counted.predictions[1].confidence == Approx(0.3));

  const Estimates by_odds =
      estimates_of(parse_rules(head + "voting odds\nbase c = -9\n" + tail), cases);
  CHECK(by_odds.of(0)[2] == Approx(std::exp(-9) / (2 + 2 + std::exp(-9))));
  CHECK(by_odds.of(1)[2] == Approx(std::exp(-9) / (2 + std::exp(-9))));
}

TEST_CASE("a threshold decides by the positive class's probability alone") {
  Random random(2);
  for (const Scheme scheme : {Scheme::lers, Scheme::first, Scheme::odds}) {
    RuleSet rules = random_rules(random);
    rules.voting.scheme = scheme;
    rules.positive = 1;
    rules.threshold = 0.2;
    const Estimates estimates = estimates_of(rules, random_cases(random, rules.schema, 200));
    for (std::size_t row = 0; row < 200; ++row) {
      const std::span<const double> p = estimates.of(row);
      CHECK(estimates.predictions[row].confidence == (p[1] >= 0.2 ? p[1] : std::max(p[0], p[2])));
    }
  }
}

TEST_CASE("several rule sets average their probabilities") {
  Random random(3);
  std::vector sets = {random_rules(random), random_rules(random)};
  sets[1].voting.scheme = Scheme::odds;
  const Cases cases = random_cases(random, sets[0].schema, 100);
  const RuleClassifier both(sets, sets[0].schema);
  std::vector<double> mean = estimates_of(sets[0], cases).probabilities;
  std::ranges::transform(mean, estimates_of(sets[1], cases).probabilities, mean.begin(),
                         [](double a, double b) { return (a + b) / 2; });
  CHECK(both.estimate(cases).probabilities == mean);
  CHECK(unsound(both.estimate(cases), both.classify(cases)) == 0);
}

TEST_CASE("a decision list's rule is judged by the rows that reach it") {
  RuleSet rules = parse_rules(
      "decision y: a, b\nattribute x: number\nvoting first\n"
      "IF x > 2 THEN y = a\nIF x > 0 THEN y = a\nOTHERWISE y = b\n");
  const Table table = table_from("x,y\n1.5,b\n1.5,a\n3.5,a\n3.5,a\n4.5,a\n4.5,a\n");
  recount(rules, table, table.all_rows());
  CHECK_THAT(rule_file_text(rules), ContainsSubstring("[5 of 6] first 1 of 2"));
  CHECK(first_match_probabilities(rules, 1)[0] == Approx(0.5));
  CHECK(RuleClassifier(rules, table.schema()).estimate(Cases(table, RowList{0})).of(0)[0] ==
        Approx(0.5));
}

TEST_CASE("the other classifiers give probabilities too") {
  const Table iris = sample_table("iris");
  const RowList rows = iris.all_rows();
  const Cases cases(iris, rows);
  const RowList two_classes = first_rows(100);
  for (const auto& model : {fit_knn(iris, rows, {}, 5), fit_centroid(iris, rows),
                            fit_bayes(iris, rows), fit_bayes(iris, two_classes)}) {
    CHECK(model->estimate(cases).classes == 3);
    CHECK(unsound(model->estimate(cases), model->classify(cases)) == 0);
  }
  CHECK(unsound(knn_leave_one_out_estimates(iris, rows, {}, 3),
                knn_leave_one_out(iris, rows, {}, 3)) == 0);
  CHECK(unsound(bayes_leave_one_out_estimates(iris, rows), bayes_leave_one_out(iris, rows)) == 0);
}

TEST_CASE("in naive Bayes a row of weight 3 counts as three rows") {
  Random random(4);
  std::string weighted = "x,k,w,y\n";
  std::string repeated = "x,k,y\n";
  std::string copies;
  for (std::size_t row = 0; row < 40; ++row) {
    const std::size_t weight = 1 + random.below(3);
    const std::size_t x = random.below(9);
    const std::string cells = aq::format("{}.5,{}", x, "pqr"[random.below(3)]);
    const char label = x + random.below(5) > 6 ? 'a' : 'b';
    weighted += aq::format("{},{},{}\n", cells, weight, label);
    for (std::size_t i = 0; i < weight; ++i) {
      (i == 0 ? repeated : copies) += aq::format("{},{}\n", cells, label);
    }
  }
  const auto probabilities = [](const Table& table) {
    return fit_bayes(table, table.all_rows())->estimate(Cases(table, first_rows(40))).probabilities;
  };
  CHECK_THAT(probabilities(parse_table(weighted, {.row_weights = "w"})),
             Catch::Matchers::Approx(probabilities(table_from(repeated + copies))));
}

TEST_CASE(
    "the smallest change gives another class, and no single change does where it needs more") {
  Random random(5);
  std::size_t longer = 0;
  for (std::size_t round = 0; round < 25; ++round) {
    RuleSet rules = random_rules(random, {.rules = 5, .classes = 2, .least_conditions = 2});
    rules.voting.scheme = round % 2 == 0 ? Scheme::odds : Scheme::first;
    const RuleClassifier classifier(rules, rules.schema);
    const Cases others = random_cases(random, rules.schema, 60);
    Cases row = random_cases(random, rules.schema, 2);
    const Code before = classifier.classify(row)[1].decision;
    const std::optional<Counterfactual> found = smallest_change(classifier, rules.schema, row, 1);
    if (!found) continue;
    for (std::size_t a = 0; found->changes.size() > 1 && a < row.attribute_count(); ++a) {
      for (const Cell cell : others.column(a)) {
        if (cell.is_missing() || cell == Cell::of_value(Cell::unseen)) continue;
        Cases changed = row;
        changed.at(a, 1) = cell;
        CHECK(classifier.classify(changed)[1].decision == before);
        ++longer;
      }
    }
    for (const auto& [attribute, to] : found->changes) row.at(attribute, 1) = to;
    CHECK(classifier.classify(row)[1].decision == 1 - before);
  }
  CHECK(longer > 0);
}

}  // namespace
}  // namespace aq::test
