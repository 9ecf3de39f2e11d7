#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>
#include <set>

#include "aq/classify/rule_classifier.hpp"
#include "aq/core/format.hpp"
#include "aq/core/parallel.hpp"
#include "aq/rules/rule_file.hpp"
#include "aq/rules/rule_text.hpp"
#include "induce/star/star.hpp"
#include "reference.hpp"
#include "samples.hpp"
#include "support/catch.hpp"
#include "support/tables.hpp"

using namespace aq;
using namespace aq::test;

namespace {

constexpr std::array policies = {Conflicts::majority, Conflicts::certain, Conflicts::possible};
constexpr std::array learners = {RuleLearner::aq, RuleLearner::lem2};

RuleSet induce(const Table& table, const InduceOptions& options) {
  return induce_rules(table, table.all_rows(), options);
}

InduceOptions varied_options(Random& random, RuleLearner learner) {
  constexpr std::array<std::size_t, 4> widths = {1, 2, 5, 40};
  return {.learner = learner,
          .maxstar = widths[random.below(widths.size())],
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

/// A complex as the codes that it allows in each column, a bit each; the highest is `missing`.
using Allowed = std::vector<std::uint32_t>;

std::uint32_t allowed_codes(const Column& column, const std::function<bool(Code)>& accepts) {
  std::uint32_t bits = 0;
  for (Code code = 0; code <= column.levels(); ++code) bits |= accepts(code) ? 1U << code : 0;
  return bits;
}

std::uint32_t against(const Table& table, std::size_t column, Code seed, Code negative) {
  const Code missing = table.column(column).levels();
  return allowed_codes(table.column(column), [&](Code code) {
    if (seed == missing || code == missing) return seed == code;
    if (negative == missing || table.attribute(column).type == Type::nominal) {
      return code != negative;
    }
    return seed < negative ? code < negative : code > negative;
  });
}

std::set<Allowed> plain_star(const Table& table, Row seed, const RowList& negatives) {
  std::set<Allowed> star = {Allowed(table.attribute_count(), ~0U)};
  for (const Row negative : negatives) {
    std::set<Allowed> products;
    for (std::size_t column = 0; column < table.attribute_count(); ++column) {
      const Code own = table.column(column).code(seed);
      const Code other = table.column(column).code(negative);
      if (own == other) continue;
      for (Allowed complex : star) {
        complex[column] &= against(table, column, own, other);
        products.insert(complex);
      }
    }
    star = products;
    std::erase_if(star, [&products](const Allowed& complex) {
      return std::ranges::any_of(products, [&complex](const Allowed& wider) {
        return wider != complex &&
               std::ranges::equal(complex, wider, [](auto a, auto b) { return (a & ~b) == 0; });
      });
    });
  }
  return star;
}

Allowed allowed_by(const Table& table, const Complex& complex) {
  Allowed allowed(table.attribute_count(), ~0U);
  for (const Selector& selector : complex.selectors()) {
    const Column& column = table.column(selector.attribute);
    allowed[selector.attribute] &= allowed_codes(column, [&](Code code) {
      return code < column.levels() ? selector.accepts(code)
                                    : selector.relation == Relation::missing;
    });
  }
  return allowed;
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

TEST_CASE("the unlimited star is the set of all maximally general complexes") {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    CAPTURE(seed);
    const SampleShape shape = {.rows = 20, .columns = "nxonx", .marks = seed % 2 == 0 ? "" : "?"};
    const Table table = random_sample(seed, shape).table();
    const RowList rows = table.all_rows();
    const TrainingSet cases(table, rows, seed % 3 == 0 ? 2 : 32);
    RowSet negatives(cases.size());
    RowList negative_rows;
    for (Row position = cases.concepts()[0].last; position < cases.size(); ++position) {
      if (cases.describe(position) == cases.describe(0)) continue;
      negatives.insert(position);
      negative_rows.push_back(cases.table_row(position));
    }
    Star star(cases, {.maxstar = 0}, Random(seed));
    star.search(cases.describe(0), {SparseRows(cases.members(0)), {}, SparseRows(negatives)}, {});
    std::set<Allowed> found;
    for (const Star::Member& member : star.members()) {
      REQUIRE(found.insert(allowed_by(table, member.complex)).second);
    }
    REQUIRE(found == plain_star(table, 0, negative_rows));
  }
}

TEST_CASE("covers are complete and consistent, with true counts, and read back") {
  for (std::uint64_t seed = 0; seed < 189; ++seed) {
    const Table table = random_sample(seed, varied_shape(seed)).table();
    Random random(seed);
    for (const RuleLearner learner : learners) {
      CAPTURE(seed, learner);
      InduceOptions options = varied_options(random, learner);
      if (table.row_count() < 30) options.maxstar = 0;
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
    const RuleSet rules = parse_rules(rule_file_text(induce(table, {.maxstar = maxstar})));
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
  for (const RuleLearner learner : learners) {
    std::set<std::string> texts;
    for (const std::size_t threads : {1, 2, 5}) {
      set_thread_limit(threads);
      texts.insert(rule_file_text(induce(table, {.learner = learner})));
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
