#include <algorithm>
#include <cmath>
#include <set>

#include "aq/classify/rule_classifier.hpp"
#include "aq/core/format.hpp"
#include "aq/core/parallel.hpp"
#include "aq/core/random.hpp"
#include "aq/induce/induce.hpp"
#include "aq/rules/coverage.hpp"
#include "aq/rules/rule_file.hpp"
#include "aq/rules/rule_text.hpp"
#include "samples.hpp"
#include "support/catch.hpp"
#include "support/scratch.hpp"
#include "support/tables.hpp"

using namespace aq;
using namespace aq::test;

namespace {

/// Three rules over twelve attributes, with a share of the labels flipped.
Table planted(std::size_t rows, double noise) {
  Random random(5);
  std::string csv = "a,b,c,d,e,f,u,v,w,x,y,z,class\n";
  for (std::size_t row = 0; row < rows; ++row) {
    std::array<std::size_t, 12> cell{};
    for (std::size_t i = 0; i < cell.size(); ++i) {
      cell[i] = random.below(i < 6 ? 3 : 100);
      csv += aq::format("{}{},", i < 6 ? "k" : "", cell[i]);
    }
    const bool truth = (cell[0] == 0 && cell[1] == 1) || (cell[2] == 2 && cell[6] > 69) ||
                       (cell[7] < 20 && cell[8] > 49);
    csv += truth != (random.unit() < noise) ? "yes\n" : "no\n";
  }
  return table_from(csv);
}

RuleSet induce(const Table& table, const InduceOptions& options) {
  return induce_rules(table, table.all_rows(), options);
}

std::vector<Prediction> predict(const RuleSet& rules, const Table& table, RowSpan rows) {
  return RuleClassifier(rules, table.schema()).classify(Cases(table, rows));
}

double accuracy(const RuleSet& rules, const Table& table) {
  const std::vector<Prediction> predictions = predict(rules, table, table.all_rows());
  double right = 0;
  for (Row row = 0; row < table.row_count(); ++row)
    right += predictions[row].decision == table.class_of(row) ? 1 : 0;
  return right / table.row_count();
}

double recall(const Table& table, const InduceOptions& options, Code decision) {
  const std::vector<Prediction> predictions =
      predict(induce(table, options), table, table.all_rows());
  double found = 0;
  for (Row row = 0; row < table.row_count(); ++row) {
    found += table.class_of(row) == decision && predictions[row].decision == decision ? 1 : 0;
  }
  return found / table.class_sizes(table.all_rows())[decision];
}

}  // namespace

TEST_CASE("compact rules recover a planted concept, with wrong labels or without") {
  const RuleSet rules = induce(planted(20'000, GENERATE(0.0, 0.05)), {.mode = Mode::compact});
  std::set<std::string> found;
  for (const Rule& rule : rules.rules) found.insert(rule_text(rules.schema, rule));
  CAPTURE(found);
  CHECK(found.size() <= 6);
  CHECK(found.contains("IF a = k0 AND b = k1 THEN class = yes"));
  CHECK(found.contains("IF c = k2 AND u > 69 THEN class = yes"));
  CHECK(found.contains("IF v <= 19 AND w > 49 THEN class = yes"));
}

TEST_CASE("on unseen noisy rows every mode is accurate, and knows how accurate") {
  const Table table = planted(6000, 0.1);
  const RowList rows = table.all_rows();
  const RowSpan test = RowSpan(rows).subspan(2000);
  const Mode mode = GENERATE(Mode::exact, Mode::compact, Mode::ensemble);
  const RuleSet rules = induce_rules(table, RowSpan(rows).first(2000), {.mode = mode});
  const std::vector<Prediction> predictions = predict(rules, table, test);
  double right = 0;
  double confidence = 0;
  for (std::size_t i = 0; i < test.size(); ++i) {
    right += predictions[i].decision == table.class_of(test[i]) ? 1 : 0;
    confidence += predictions[i].confidence;
  }
  CHECK(right / test.size() > (mode == Mode::exact ? 0.84 : 0.87));
  CHECK(std::abs(confidence - right) / test.size() < 0.05);
}

TEST_CASE("noisy modes keep their limits, true counts and bytes on tables of every kind") {
  const Mode mode = GENERATE(Mode::compact, Mode::ensemble);
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    CAPTURE(mode, seed);
    SampleShape shape = varied_shape(seed);
    shape.rows *= 4;
    const Table table = random_sample(seed, shape).table();
    const InduceOptions options = {.mode = mode,
                                   .max_rules = 1 + seed % 7,
                                   .max_conditions = 1 + seed % 3,
                                   .min_strength = 1 + seed % 5,
                                   .simplicity = 0.3,
                                   .covers = 3,
                                   .balance = seed % 4 == 0};
    set_thread_limit(1);
    const RuleSet rules = induce(table, options);
    CHECK(rules.rules.size() <= 1 + seed % 7);
    const std::vector<Coverage> counts = count_coverage(rules, table, table.all_rows());
    for (std::size_t i = 0; i < counts.size(); ++i) {
      CHECK(rules.rules[i].conditions.size() <= 1 + seed % 3);
      CHECK(rules.rules[i].coverage == counts[i]);
      CHECK((options.min_strength == 1 || counts[i].right >= options.min_strength));
    }
    const std::string text = rule_file_text(rules);
    CHECK(rule_file_text(parse_rules(text)) == text);
    set_thread_limit(3);
    CHECK(rule_file_text(induce(table, options)) == text);
  }
}

TEST_CASE("on a long table every mode has true counts, and the same bytes on any threads") {
  const Mode mode = GENERATE(Mode::exact, Mode::compact, Mode::ensemble);
  const Table table =
      planted(mode == Mode::exact ? 50'000 : 70'000, mode == Mode::exact ? 0.01 : 0.05);
  std::set<std::string> texts;
  for (const std::size_t threads : {1, 2, 3}) {
    set_thread_limit(threads);
    texts.insert(rule_file_text(induce(table, {.mode = mode, .covers = 1})));
  }
  REQUIRE(texts.size() == 1);
  const RuleSet rules = parse_rules(*texts.begin());
  const std::vector<Coverage> counts = count_coverage(rules, table, table.all_rows());
  CHECK(std::ranges::equal(rules.rules, counts, {}, &Rule::coverage));
  if (mode == Mode::exact) CHECK(accuracy(rules, table) == 1);
}

TEST_CASE("compact rules tell hundreds of classes apart") {
  Random random(1);
  std::string csv = "x,y,class\n";
  for (std::size_t row = 0; row < 6000; ++row) {
    const std::size_t x = random.below(200);
    const std::size_t y = random.below(150);
    csv += aq::format("{},{},k{}-{}\n", x, y, x / 10, y / 10);
  }
  const Table table = table_from(csv);
  CHECK(accuracy(induce(table, {.mode = Mode::compact}), table) > 0.95);
}

TEST_CASE("compact rules use a column of thousands of values that decides the class") {
  Random random(1);
  std::string csv = "town,size,class\n?,1,odd\n";
  for (std::size_t row = 0; row < 40'000; ++row) {
    const std::size_t town = random.below(2500);
    csv += aq::format("t{},{},{}\n", town, random.below(9), town % 2 == 0 ? "even" : "odd");
  }
  const Missing meaning = GENERATE(Missing::plain, Missing::any, Missing::concept_value);
  const Table table = table_from(csv, {.missing = meaning});
  CHECK(accuracy(induce(table, {.mode = Mode::compact}), table) > 0.99);
}

TEST_CASE("compact rules are not misled by thousands of idle columns") {
  constexpr std::size_t columns = 3000;
  Random random(1);
  std::string csv;
  for (std::size_t column = 0; column < columns; ++column) csv += aq::format("g{},", column);
  csv += "class\n";
  for (std::size_t row = 0; row < 300; ++row) {
    const std::size_t cause = random.below(50);
    csv += std::to_string(cause);
    for (std::size_t column = 1; column < columns; ++column)
      csv += aq::format(",{}", random.below(50));
    csv += (cause > 29) != (random.unit() < 0.05) ? ",yes\n" : ",no\n";
  }
  const RuleSet rules = induce(table_from(csv), {.mode = Mode::compact});
  REQUIRE(!rules.schema.attributes.empty());
  CHECK(rules.schema.attributes[0].name == "g0");
  CHECK(rules.condition_count() <= 4);
}

TEST_CASE("simplicity trades accuracy for size") {
  const Table table = sample_table("diabetes");
  const auto size = [&table](double simplicity) {
    return induce(table, {.mode = Mode::compact, .simplicity = simplicity}).condition_count();
  };
  CHECK(size(0.4) > size(1));
  CHECK(size(1) > size(4));
}

TEST_CASE("a cost or balancing finds more of the rare class") {
  const Table table = sample_table("diabetes");
  const double plain = recall(table, {.mode = Mode::compact}, 0);
  REQUIRE(table.schema().decision.values[0] == "tested_positive");
  CHECK(recall(table, {.mode = Mode::compact, .balance = true}, 0) > plain + 0.05);
  CHECK(recall(table, {.mode = Mode::compact, .costs = {{"tested_positive", 10}}}, 0) > 0.93);
}

TEST_CASE("compact rules for a target are all for that class") {
  const Table table = sample_table("iris");
  const RuleSet rules = induce(table, {.mode = Mode::compact, .target = "Iris-versicolor"});
  REQUIRE_FALSE(rules.rules.empty());
  const std::vector<std::string>& classes = rules.schema.decision.values;
  for (const Rule& rule : rules.rules) CHECK(classes[rule.decision] == "Iris-versicolor");
  CHECK(classes[rules.otherwise] == "not Iris-versicolor");
}

TEST_CASE("a decision list starts with its surest rules") {
  const RuleSet rules =
      induce(sample_table("diabetes"), {.mode = Mode::compact, .voting = Voting{Scheme::first}});
  REQUIRE(rules.rules.size() > 3);
  CHECK(std::ranges::is_sorted(rules.rules, std::greater{}, [](const Rule& rule) {
    return (rule.coverage.right + 1.0) / (rule.coverage.matched + 2.0);
  }));
}

TEST_CASE("noisy modes take one class, one row, and rows that all look alike") {
  const Table table =
      table_from(GENERATE("a,class\nx,p\ny,p\n", "a,class\nx,p\n", "a,class\nx,q\nx,p\nx,p\n"));
  const RuleSet rules = induce(table, {.mode = GENERATE(Mode::compact, Mode::ensemble)});
  for (const Prediction& prediction : predict(rules, table, table.all_rows())) {
    CHECK(table.schema().decision.values[prediction.decision] == "p");
  }
}

TEST_CASE("a cover of tiny rules points to the compact mode") {
  const Scratch scratch;
  CHECK_THAT(scratch.run("aq-induce diabetes.csv").err, ContainsSubstring("--mode compact"));
  CHECK(scratch.run("aq-induce iris.csv").err.empty());
}
