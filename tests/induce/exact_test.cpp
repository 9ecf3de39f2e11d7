#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>
#include <set>

#include "aq/classify/rule_classifier.hpp"
#include "aq/core/format.hpp"
#include "aq/core/parallel.hpp"
#include "aq/core/random.hpp"
#include "aq/rules/rule_file.hpp"
#include "aq/rules/rule_text.hpp"
#include "reference.hpp"
#include "samples.hpp"
#include "support/catch.hpp"
#include "support/tables.hpp"

using namespace aq;
using namespace aq::test;

namespace {

constexpr std::array policies = {Conflicts::majority, Conflicts::certain, Conflicts::possible,
                                 Conflicts::probable};
constexpr std::array learners = {RuleLearner::aq, RuleLearner::lem2};

RuleSet induce(const Table& table, const InduceOptions& options) {
  return induce_rules(table, table.all_rows(), options);
}

InduceOptions varied_options(Random& random, RuleLearner learner) {
  constexpr std::array<std::size_t, 4> widths = {1, 2, 5, 40};
  return {.learner = learner,
          .maxstar = widths[random.below(widths.size())],
          .star = random.below(2) == 0 ? StarMethod::textbook : StarMethod::beam,
          .negation = negation_names[random.below(negation_names.size())].second,
          .conflicts = policies[random.below(policies.size())],
          .seed = random.next()};
}

/// The rules cover each approximation and nothing else, and their counts are true.
void check_cover(const Table& table, const RuleSet& rules, Conflicts conflicts) {
  const std::vector<CaseSet> goals = approximations(table, conflicts);
  REQUIRE(rules.schema.decision.values == table.schema().decision.values);
  std::vector<CaseSet> left = goals;
  for (const Rule& rule : rules.rules) {
    INFO(rule_text(rules.schema, rule));
    const CaseSet matched = matched_by(rules, rule, table);
    left[rule.decision] &= ~matched;
    REQUIRE((matched_by(rules, rule, table, Reading::learning) & ~goals[rule.decision]).none());
    REQUIRE(rule.coverage.matched == matched.count());
    REQUIRE(rule.coverage.right == (matched & concept_of(table, rule.decision)).count());
  }
  for (const CaseSet& uncovered : left) REQUIRE(uncovered.none());
}

std::vector<Code> predictions(const RuleSet& rules, const Table& table) {
  std::vector<Code> decisions;
  for (const Prediction& prediction :
       RuleClassifier(rules, table.schema()).classify(Cases(table, table.all_rows()))) {
    decisions.push_back(prediction.decision);
  }
  return decisions;
}

double rounded(double number, int digits) {
  return std::strtod(aq::format("{:.{}e}", number, digits - 1).c_str(), nullptr);
}

void check_threshold(double lower, double upper) {
  INFO(shortest_decimal(lower) << " to " << shortest_decimal(upper));
  const Table table =
      table_from(aq::format("x,c\n{},a\n{},b\n", shortest_decimal(lower), shortest_decimal(upper)));
  const RuleSet rules = parse_rules(rule_file_text(induce(table, {})));
  const double threshold = rules.rules.at(0).conditions.at(0).interval.high;
  INFO(shortest_decimal(threshold));
  REQUIRE((lower <= threshold && threshold < upper));
  REQUIRE(rules.rules.at(1).conditions.at(0).interval.low == threshold);
  if (std::nextafter(lower, upper) == upper) return;
  const double middle = std::midpoint(lower, upper);
  const double quarter = upper / 4 - lower / 4;
  REQUIRE(std::abs(threshold - middle) <= 1.001 * quarter);
  for (int digits = 1; rounded(threshold, digits) != threshold; ++digits) {
    REQUIRE(std::abs(rounded(middle, digits) - middle) >= 0.999 * quarter);
  }
}

}  // namespace

TEST_CASE("covers are complete and consistent, with true counts, and read back") {
  for (std::uint64_t seed = 0; seed < 189; ++seed) {
    const Table table = random_sample(seed, varied_shape(seed)).table();
    Random random(seed);
    for (const RuleLearner learner : learners) {
      CAPTURE(seed, learner);
      InduceOptions options = varied_options(random, learner);
      if (table.row_count() < 30 && options.star == StarMethod::textbook) options.maxstar = 0;
      const RuleSet rules = induce(table, options);
      const RuleSet printed = parse_rules(rule_file_text(rules));
      check_cover(table, printed, options.conflicts);
      REQUIRE(predictions(printed, table) == predictions(rules, table));
    }
  }
}

TEST_CASE("columns with hundreds of values are covered exactly") {
  Random random(1);
  for (const auto& [columns, marks] :
       {std::pair("Xn", ""), {"Nx", "?"}, {"OD", ""}, {"XXN", "?"}}) {
    const SampleShape shape = {
        .rows = 480, .columns = columns, .many = 900, .marks = marks, .noise = 0.03};
    const Table table = random_sample(random.next(), shape).table();
    REQUIRE(table.column(0).levels() > 300);
    for (const RuleLearner learner : learners) {
      CAPTURE(shape.columns, learner);
      const InduceOptions options = varied_options(random, learner);
      check_cover(table, parse_rules(rule_file_text(induce(table, options))), options.conflicts);
    }
  }
}

TEST_CASE("rare values that decide the class make one condition, and others make none") {
  for (const std::size_t maxstar : {1, 5}) {
    Random random(maxstar);
    std::string csv = "shop,till,price,class\n";
    for (std::size_t row = 0; row < 500; ++row) {
      const std::size_t shop = random.below(70);
      const std::size_t price = random.below(100);
      csv += aq::format("{},t{},{},{}\n",
                        row % 50 == 0 && shop % 5 != 0 ? "?" : aq::format("s{}", shop),
                        random.below(200), price, shop % 5 == 0 || price > 89 ? "yes" : "no");
    }
    const Table table = table_from(csv);
    const RuleSet rules =
        parse_rules(rule_file_text(induce(table, {.maxstar = maxstar, .star = StarMethod::beam})));
    INFO(rule_file_text(rules));
    check_cover(table, rules, Conflicts::majority);
    CHECK(rules.rules.size() <= 5);
    CHECK(std::ranges::count(rules.schema.attributes, "till", &Attribute::name) == 0);
  }
}

TEST_CASE("groups of values leave a cover exact under each of LERS's meanings of missing") {
  const Missing meaning = GENERATE(Missing::lost, Missing::any, Missing::concept_value);
  Random random(1);
  for (const Conflicts conflicts : policies) {
    std::string csv = "shop,price,class\n";
    for (std::size_t row = 0; row < 500; ++row) {
      const std::size_t shop = random.below(60);
      const std::size_t price = random.below(20);
      csv += aq::format("{},{},{}\n", row % 70 == 0 ? "?" : aq::format("s{}", shop), price,
                        shop % 3 == 0 || price == 19 ? "yes" : "no");
    }
    const Table table = table_from(csv, {.missing = meaning});
    const RuleSet rules = induce(table, {.conflicts = conflicts});
    check_cover(table, rules, conflicts);
    CHECK(std::ranges::any_of(rules.rules, [](const Rule& rule) {
      return !rule.conditions.empty() && rule.conditions[0].values.size() >= 15;
    }));
  }
}

TEST_CASE("LEM2 makes the rules of its definition") {
  std::size_t dead_ends = 0;
  for (std::uint64_t seed = 0; seed < 134; ++seed) {
    CAPTURE(seed);
    // The last few are long enough for the ladders to be listed afresh, and rankings to be kept.
    constexpr std::array columns = {"xxnx", "Nxx", "Nn", "NnnN"};
    const SampleShape large = {480, columns[seed % 4], seed % 4 < 2 ? 8U : 3U, 45, 2, "?", false,
                               0.03};
    const Table table = random_sample(seed, seed < 130 ? varied_shape(seed) : large).table();
    const Conflicts conflicts = policies[seed / 9 % policies.size()];
    const RuleSet rules = induce(table, {.learner = RuleLearner::lem2, .conflicts = conflicts});
    std::vector<std::vector<PlainRule>> found(table.class_count());
    for (const Rule& rule : rules.rules) {
      PlainRule& plain = found[rule.decision].emplace_back();
      plain.matched = matched_by(rules, rule, table);
      for (const Condition& condition : rule.conditions) {
        const std::string& name = rules.schema.attributes[condition.attribute].name;
        plain.columns.push_back(column_named(table, name));
        if (table.attribute(plain.columns.back()).type == Type::nominal)
          REQUIRE(!condition.negated);
      }
    }
    const std::vector<CaseSet> goals = approximations(table, conflicts);
    for (Code decision = 0; decision < goals.size(); ++decision) {
      const auto expected = plain_lem2(table, goals[decision]);
      dead_ends += expected ? 0 : 1;
      if (expected) REQUIRE((found[decision] == *expected));
    }
  }
  CHECK(dead_ends > 0);
  CHECK(dead_ends < 100);
}

TEST_CASE("rules from some rows are those of a file with only these rows") {
  for (std::uint64_t seed = 0; seed < 189; ++seed) {
    SampleShape shape = varied_shape(seed);
    shape.rows += 60;
    const Sample sample = random_sample(seed, shape);
    Random random(seed);
    RowList rows = first_rows(shape.rows);
    std::erase_if(rows, [&random](Row row) { return row < 5 || random.below(3) == 0; });
    const Table whole = sample.table();
    const Table part = sample.table(rows);
    for (const RuleLearner learner : learners) {
      CAPTURE(seed, learner, shape.columns, shape.marks);
      const InduceOptions options = varied_options(random, learner);
      CHECK((rule_file_text(induce_rules(whole, rows, options)) ==
             rule_file_text(induce(part, options))));
    }
  }
}

TEST_CASE("the rules do not depend on the threads") {
  const SampleShape shape = {.rows = 3000, .columns = "XnxNodnX", .marks = "?", .noise = 0.02};
  const Table table = random_sample(1, shape).table();
  for (const InduceOptions& options :
       std::vector<InduceOptions>{{}, {.maxstar = 3}, {.learner = RuleLearner::lem2}}) {
    std::set<std::string> texts;
    for (const std::size_t threads : {1, 2, 5}) {
      set_thread_limit(threads);
      texts.insert(rule_file_text(induce(table, options)));
    }
    CHECK(texts.size() == 1);
  }
  set_thread_limit(0);
}

TEST_CASE("a threshold is the shortest decimal in the middle half of its gap") {
  constexpr double largest = std::numeric_limits<double>::max();
  check_threshold(1.9, 3);
  check_threshold(-largest, largest);
  check_threshold(largest / 3, largest);
  check_threshold(0.1, std::nextafter(0.1, 1));
  check_threshold(0, 1e-300);
  Random random(1);
  for (int i = 0; i < 1500; ++i) {
    const std::size_t span = i % 2 == 0 ? 25 : 280;
    const double scale =
        std::pow(10, static_cast<double>(random.below(2 * span)) - static_cast<double>(span));
    const double lower = (random.unit() - 0.5) * scale;
    check_threshold(lower, lower + (0.01 + random.unit()) * scale / std::pow(10, random.below(9)));
  }
}
