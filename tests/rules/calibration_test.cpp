#include <array>
#include <cmath>

#include "aq/classify/rule_classifier.hpp"
#include "aq/core/format.hpp"
#include "aq/core/random.hpp"
#include "aq/induce/induce.hpp"
#include "aq/rules/drift.hpp"
#include "aq/rules/probability.hpp"
#include "aq/rules/rule_file.hpp"
#include "induce/calibration/correction.hpp"
#include "support/catch.hpp"
#include "support/tables.hpp"

namespace aq::test {
namespace {

constexpr std::size_t training_rows = 5000;

/// A noisy risk, with as many new rows after the training rows as a test of it needs.
const Table& risk_table() {
  static const Table table = [] {
    Random random(1);
    std::string text = "u,v,idle,y\n";
    for (std::size_t row = 0; row < 3 * training_rows; ++row) {
      const std::array x = {random.below(100), random.below(100), random.below(100)};
      const double risk = sigmoid((static_cast<double>(2 * x[0] + x[1]) - 200) / 40);
      text += aq::format("{},{},{},{}\n", x[0], x[1], x[2], random.unit() < risk ? "yes" : "no");
    }
    return table_from(text);
  }();
  return table;
}

RowList new_rows() {
  const RowList all = risk_table().all_rows();
  return {all.begin() + training_rows, all.end()};
}

std::vector<Prediction> predictions_by(const RuleSet& rules) {
  return RuleClassifier(rules, risk_table().schema()).classify(Cases(risk_table(), new_rows()));
}

double calibration_error(const RuleSet& rules) {
  const std::vector<Prediction> predictions = predictions_by(rules);
  std::array<double, 11> gaps{};
  for (std::size_t i = 0; i < predictions.size(); ++i) {
    const auto [decision, confidence] = predictions[i];
    gaps[static_cast<std::size_t>(10 * confidence)] +=
        confidence - (decision == risk_table().class_of(training_rows + i) ? 1 : 0);
  }
  double total = 0;
  for (const double gap : gaps) total += std::abs(gap);
  return total / static_cast<double>(predictions.size());
}

TEST_CASE("a correction is the one that made the trials") {
  Random random(2);
  std::vector<Trial> trials(20'000);
  for (Trial& trial : trials) {
    trial = {5 * random.unit(), 4 * random.unit() - 2};
    trial.is_right = random.unit() < sigmoid(0.4 * trial.raw - 0.7 + 0.8 * trial.prior);
  }
  const Correction found = fit_correction(trials);
  CHECK(found.slope == Approx(0.4).margin(0.05));
  CHECK(found.intercept == Approx(-0.7).margin(0.1));
  CHECK(found.prior == Approx(0.8).margin(0.05));
  CHECK(fit_correction({}) == Correction{});
}

TEST_CASE("exact covers of noisy rows are calibrated under every voting") {
  for (const auto& [name, scheme] : scheme_names) {
    const RuleLearner learner = scheme == Scheme::precision ? RuleLearner::lem2 : RuleLearner::aq;
    const RuleSet rules = induce_rules(risk_table(), first_rows(training_rows),
                                       {.learner = learner, .voting = Voting{scheme}});
    CAPTURE(name);
    CHECK(calibration_error(rules) < 0.05);
    CHECK(predictions_by(parse_rules(rule_file_text(rules)))[0].confidence ==
          predictions_by(rules)[0].confidence);
  }
}

TEST_CASE("a few pure rules need no calibration, unless they are long lists") {
  Random random(3);
  std::string clean = "x,y\n";
  std::string listed = "shop,x,y\n";
  for (std::size_t row = 0; row < 1200; ++row) {
    const std::size_t x = random.below(10'000);
    clean += aq::format("{},{}\n", x, x > 4000 ? "a" : "b");
    listed += aq::format("s{},{},{}\n", row % 120, x, "ab"[random.below(2)]);
  }
  const auto calibration = [](const Table& table) {
    return induce_rules(table, table.all_rows()).calibration;
  };
  CHECK(calibration(table_from(clean)) == Calibration{});
  CHECK(calibration(table_from(listed)).complete.slope < 0.3);
}

TEST_CASE("the threshold for a recall finds that share of new rows, and not all") {
  for (const Mode mode : {Mode::exact, Mode::compact}) {
    InduceOptions options{.mode = mode};
    options.recall = 0.85;
    const RuleSet rules = induce_rules(risk_table(), first_rows(training_rows), options);
    CHECK_THAT(rule_file_text(rules),
               ContainsSubstring("\npositive yes\n") && ContainsSubstring("\nthreshold 0."));
    const std::vector<Prediction> predictions = predictions_by(rules);
    const std::vector<std::string>& names = risk_table().schema().decision.values;
    std::array<double, 2> flagged{};
    std::array<double, 2> rows{};
    for (std::size_t i = 0; i < predictions.size(); ++i) {
      const std::size_t side = names[risk_table().class_of(training_rows + i)] == "yes" ? 1 : 0;
      ++rows[side];
      flagged[side] += names[predictions[i].decision] == "yes" ? 1 : 0;
    }
    CHECK(flagged[1] / rows[1] > 0.81);
    CHECK(flagged[0] / rows[0] < 0.7);
  }
}

TEST_CASE("a broken column is named, and honest or tiny batches pass") {
  const Table& table = risk_table();
  const std::vector<Usual> usual = usual_values(table.schema(), table, first_rows(training_rows));
  const auto warnings = [&](const Cases& cases) {
    DriftWatch drift;
    drift.watch(usual, training_rows, table.schema());
    drift.add(cases);
    return drift.warnings();
  };
  const RowList rows = new_rows();
  for (const std::size_t size : {1, 5, 20, 50, 1000}) {
    for (std::size_t first = 0; first < rows.size(); first += size) {
      CHECK(warnings(Cases(table, RowSpan(rows).subspan(first, size))).empty());
    }
  }
  using Fault = Cell (*)(Cell);
  for (const Fault fault : std::initializer_list<Fault>{
           [](Cell) { return Cell(); }, [](Cell) { return Cell::of_number(0); },
           [](Cell cell) { return Cell::of_number(cell.number() / 100); },
           [](Cell cell) { return Cell::of_number(cell.number() * 12); }}) {
    Cases cases(table, RowSpan(rows).first(60));
    for (std::size_t row = 0; row < cases.size(); ++row) cases.at(1, row) = fault(cases.at(1, row));
    REQUIRE(warnings(cases).size() == 1);
    CHECK_THAT(warnings(cases)[0], ContainsSubstring("column 'v'"));
    cases.resize(3);
    CHECK(warnings(cases).empty());
  }
}

}  // namespace
}  // namespace aq::test
