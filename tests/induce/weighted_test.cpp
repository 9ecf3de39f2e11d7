#include <algorithm>
#include <cmath>
#include <functional>
#include <ranges>

#include "aq/classify/rule_classifier.hpp"
#include "aq/core/error.hpp"
#include "aq/core/format.hpp"
#include "aq/core/random.hpp"
#include "aq/induce/induce.hpp"
#include "aq/rules/rule_file.hpp"
#include "aq/rules/rule_text.hpp"
#include "induce/weighted/loss/fitting.hpp"
#include "induce/weighted/search/bins.hpp"
#include "support/catch.hpp"
#include "support/tables.hpp"

using namespace aq;
using namespace aq::test;

namespace {

/// `cells` gives a row's text up to its class, and the probability of `yes`.
Table generated(const std::string& header, std::size_t rows,
                const std::function<std::pair<std::string, double>(Random&)>& cells,
                const ReadOptions& read = {}, std::uint64_t seed = 7) {
  Random random(seed);
  std::string csv = header + ",class\n";
  for (std::size_t row = 0; row < rows; ++row) {
    const auto [text, risk] = cells(random);
    csv += text + (random.unit() < risk ? ",yes\n" : ",no\n");
  }
  return table_from(csv, read);
}

double sigmoid(double odds) { return 1 / (1 + std::exp(-odds)); }

/// The risk rises and falls with both `age` and `debt`, and more so where `flag` is set.
Table bumpy(std::size_t rows, std::uint64_t seed = 7) {
  const auto cells = [](Random& random) {
    const std::size_t age = 20 + random.below(50);
    const std::size_t debt = random.below(1000);
    const std::size_t flag = random.below(2);
    const double odds = std::sin(age / 5.0) * (1 + flag) + age / 25.0 - std::cos(debt / 99.0) - 3;
    return std::pair(aq::format("{},{},{},{}", age, debt, flag, flag == 1 ? "m" : "f"),
                     sigmoid(odds + flag));
  };
  return generated("age,debt,flag,sex", rows, cells, {}, seed);
}

RuleSet learnt(const Table& table, const InduceOptions& options) {
  return induce_rules(table, table.all_rows(), options);
}

std::vector<double> risks(const RuleSet& rules, const Table& table) {
  const Estimates estimates =
      RuleClassifier(rules, table.schema()).estimate(Cases(table, table.all_rows()));
  const auto& classes = table.schema().decision.values;
  const auto yes = std::ranges::find(classes, "yes") - classes.begin();
  std::vector<double> result(table.row_count());
  for (std::size_t row = 0; row < result.size(); ++row) result[row] = estimates.of(row)[yes];
  return result;
}

/// On the second half of the rows, of rules from the first.
double held_out_error(const Table& table, const InduceOptions& options) {
  const RowList rows = table.all_rows();
  const std::size_t half = rows.size() / 2;
  const std::vector<double> risk =
      risks(induce_rules(table, RowSpan(rows).first(half), options), table);
  const auto is_wrong = [&](Row row) {
    return (risk[row] > 0.5) != (table.schema().decision.values[table.class_of(row)] == "yes");
  };
  return static_cast<double>(std::ranges::count_if(RowSpan(rows).subspan(half), is_wrong)) / half;
}

}  // namespace

TEST_CASE("the odds agree with a plain softmax") {
  const Table table = random_table(3, {.rows = 300});
  const RowList rows = table.all_rows();
  const TrainingSet cases(table, rows);
  weighted::CaseWeights weights(words_for(300) * word_bits);
  std::fill_n(weights.begin(), 300, 2.0F);
  weighted::Odds odds(cases, weights);
  const RowSet some(cases.size(), 30, 170);
  odds.shift(some, 1.5);
  odds.focus(1);
  odds.shift(some, 0.5);
  odds.measure();

  const auto size = [&cases](std::size_t i) {
    return static_cast<double>(cases.concepts()[i].size());
  };
  const double own = size(1) * std::exp(0.5);
  const double inside = own / (size(0) * std::exp(1.5) + own + size(2));
  const auto members = static_cast<double>(some.count_common(cases.members(1)));
  CHECK(odds.moments(some).gradient == Approx(2 * (members - 140 * inside)).epsilon(1e-4));
  CHECK(odds.moments(some).curvature == Approx(280 * inside * (1 - inside)).epsilon(1e-4));
  double likelihood = 0;
  for (Row position = 0; position < 300; ++position) {
    const double p = some.contains(position) ? inside : size(1) / 300;
    likelihood += 2 * std::log(cases.members(1).contains(position) ? p : 1 - p);
  }
  CHECK(odds.errors().deviance == Approx(-2 * likelihood).epsilon(1e-5));
}

TEST_CASE("a histogram agrees with counting case by case") {
  const Table table = random_table(GENERATE(1, 2, 3), {.rows = 500});
  const RowList rows = table.all_rows();
  const TrainingSet cases(table, rows);
  weighted::CaseWeights weights(words_for(500) * word_bits);
  std::fill_n(weights.begin(), 500, 1.0F);
  weighted::Odds odds(cases, weights);
  odds.measure();
  Random random(1);
  weighted::ErrorSample sample;
  sample.draw(odds, 250, 1, random);
  CHECK(static_cast<double>(sample.rows.count()) == Approx(250).margin(50));

  const weighted::Bins bins(cases);
  const RowSet some(cases.size(), 40, 420);
  weighted::Histogram histogram;
  bins.count(sample, some, histogram);
  std::vector<std::uint32_t> ups(bins.size());
  std::vector<std::uint32_t> downs(bins.size());
  (some & sample.rows).for_each([&](Row position) {
    for (const weighted::Bins::Axis& axis : bins.axes()) {
      const AttributeBlocks& blocks = cases.attribute(axis.attribute);
      const Code code = blocks.code(position);
      const std::size_t bin = blocks.is_known(code) ? std::ranges::upper_bound(axis.codes, code) -
                                                          axis.codes.begin() - 1
                                                    : axis.codes.size();
      (cases.concept_of(position) == 0 ? ups : downs)[axis.first + bin] += sample.errors[position];
    }
  });
  CHECK(std::ranges::equal(histogram.bins, ups, {}, &weighted::Pull::up));
  CHECK(std::ranges::equal(histogram.bins, downs, {}, &weighted::Pull::down));
}

TEST_CASE("a trend holds everywhere, in every weighted mode") {
  const Mode mode = GENERATE(Mode::compact, Mode::scorecard, Mode::ensemble);
  const std::uint64_t seed = GENERATE(1, 2, 3);
  CAPTURE(mode, seed);
  constexpr std::size_t ages = 60;
  constexpr std::size_t debts = 30;
  std::string csv = "age,debt,flag,sex,class\n";
  for (std::size_t i = 0; i < 2 * debts * ages; ++i) {
    const std::size_t flag = i / (debts * ages);
    csv += aq::format("{},{},{},{},{}\n", 15 + i % ages, 35 * (i / ages % debts), flag,
                      flag == 1 ? "m" : "f", i % 7 == 0 ? "yes" : "no");
  }
  const Table grid = table_from(csv);
  const auto breaches = [&grid](const RuleSet& rules) {
    const std::vector<double> risk = risks(rules, grid);
    std::size_t count = 0;
    for (std::size_t i = 0; i < risk.size(); ++i) {
      count += i % ages > 0 && risk[i] < risk[i - 1] ? 1 : 0;
      count += i / ages % debts > 0 && risk[i] > risk[i - ages] ? 1 : 0;
    }
    return count;
  };
  const Table table = bumpy(3000, seed);
  CHECK(breaches(learnt(table, {.mode = mode})) > 0);
  const RuleSet rules = learnt(
      table, {.mode = mode, .positive = "yes", .increasing = {"age"}, .decreasing = {"debt"}});
  CHECK(breaches(rules) == 0);
  CHECK(std::ranges::contains(rules.schema.attributes, "age", &Attribute::name));
}

TEST_CASE("trends and scorecards refuse what they cannot honour") {
  const Table table = bumpy(100);
  CHECK_THROWS_WITH(learnt(table, {.mode = Mode::compact, .increasing = {"sex"}}),
                    ContainsSubstring("no order"));
  CHECK_THROWS_WITH(learnt(table, {.mode = Mode::compact, .increasing = {"age,height"}}),
                    ContainsSubstring("'height'"));
  CHECK_THROWS_AS(
      learnt(table, {.mode = Mode::compact, .increasing = {"age"}, .decreasing = {"age"}}),
      OptionError);
  CHECK_THROWS_AS(learnt(table, {.increasing = {"age"}}), OptionError);
  CHECK_THROWS_WITH(learnt(sample_table("iris"), {.mode = Mode::scorecard}),
                    ContainsSubstring("--target"));
}

TEST_CASE("a scorecard has a few lines of one condition, and its points are the model") {
  const Table table = bumpy(6000);
  const std::size_t lines = GENERATE(3, 10);
  InduceOptions options = {.mode = Mode::scorecard};
  if (lines != 10) options.max_rules = lines;
  const RuleSet card = parse_rules(rule_file_text(learnt(table, options)));
  CHECK(card.rules.size() <= lines);
  CHECK(card.rules.size() > lines / 2);
  for (const Rule& rule : card.rules) {
    const double points = rule.weight.value_or(0);
    CHECK(rule.conditions.size() == 1);
    CHECK((points == std::round(points) && points != 0 && std::abs(points) <= 5));
  }
  const std::vector<double> risk = risks(card, table);
  const Code yes = card.rules.at(0).decision;
  for (const double p : std::span(risk).first(200)) {
    const double total = (std::log(p / (1 - p)) - card.bases[yes]) / card.point_worth.value_or(1);
    CHECK(total == Approx(std::round(total)).margin(1e-4));
  }
  const double mean = std::ranges::fold_left(risk, 0.0, std::plus{}) / 6000;
  CHECK(mean == Approx(card.class_sizes[yes] / 6000.0).margin(0.003));
}

TEST_CASE("compact rules speak of the positive class, in whole numbers and with no mirror pair") {
  const RuleSet rules = learnt(bumpy(6000), {.mode = Mode::compact, .max_conditions = 1});
  std::size_t on_sex = 0;
  for (const Rule& rule : rules.rules) {
    const std::string text = rule_text(rules.schema, rule);
    CHECK(text.ends_with("class = yes"));
    CHECK_FALSE(text.contains('.'));
    on_sex += text.contains("flag = ") || text.contains("sex = ") ? 1 : 0;
  }
  CHECK(on_sex == 1);
  CHECK(std::ranges::any_of(rules.rules, [](const Rule& rule) { return rule.weight < 0; }));
}

TEST_CASE("a threshold is the roundest number that does as well") {
  const Table table = generated("income", 4000, [](Random& random) {
    const double income = 100'000 * random.unit();
    return std::pair(aq::format("{:.2f}", income), income > 60'020 ? 0.7 : 0.2);
  });
  const RuleSet rules = learnt(table, {.mode = Mode::compact, .max_rules = 1});
  CHECK_THAT(rule_text(rules.schema, rules.rules.at(0)), ContainsSubstring(" 60000 "));
}

TEST_CASE("nothing is found in noise, whatever the costs, and the base is the true log-odds") {
  const Table table = generated("a,b,c,d", 5000, [](Random& random) {
    std::string text = std::to_string(random.below(1000));
    for (int i = 0; i < 3; ++i) text += aq::format(",{}", random.below(1000));
    return std::pair(text, 0.02);
  });
  const RuleSet rules = learnt(
      table, {.mode = GENERATE(Mode::compact, Mode::scorecard), .balance = GENERATE(false, true)});
  CHECK(rules.rules.empty());
  CHECK(risks(rules, table)[0] ==
        Approx(std::ranges::min(rules.class_sizes) / 5000.0).epsilon(0.01));
}

TEST_CASE("costs move the decision and never the fit") {
  const Table table = bumpy(1500);
  const Mode mode = GENERATE(Mode::compact, Mode::scorecard, Mode::ensemble);
  CHECK(learnt(table, {.mode = mode, .balance = true}).rules ==
        learnt(table, {.mode = mode}).rules);
}

TEST_CASE("a parity and many stripes are found, though no one condition shows them") {
  const Mode mode = GENERATE(Mode::compact, Mode::ensemble);
  CAPTURE(mode);
  const Table parity = generated("a,b,c,d,e,f,g,h,i,j,k,l", 6000, [](Random& random) {
    const std::uint64_t bits = random.next();
    std::string text;
    for (unsigned i = 0; i < 12; ++i)
      text += aq::format("{}{}", i > 0 ? "," : "", "pq"[bits >> i & 1U]);
    return std::pair(text, std::popcount(bits & 0b100100010000U) % 2 * 1.0);
  });
  CHECK(held_out_error(parity, {.mode = mode}) == 0);
  const Table stripes = generated("place,load", 16'000, [](Random& random) {
    const std::size_t place = random.below(40'000);
    return std::pair(aq::format("{},{}", place, random.below(9)),
                     place / 1000 % 2 == 0 ? 0.05 : 0.95);
  });
  CHECK(held_out_error(stripes, {.mode = mode}) < 0.07);
}

TEST_CASE("a list of values pays for its length") {
  const Table table = generated("product,container", 3000, [](Random& random) {
    const std::size_t product = random.below(150);
    return std::pair(aq::format("p{},c{}", product, product % 5), product % 5 < 2 ? 0.9 : 0.1);
  });
  const RuleSet rules = learnt(table, {.mode = Mode::compact});
  CHECK(rules.schema.attributes.at(0).name == "container");
  CHECK(rules.value_count() <= 4);
}

TEST_CASE("a row of weight 3 counts as three rows") {
  const Mode mode = GENERATE(Mode::compact, Mode::scorecard, Mode::ensemble);
  std::string csv = "kind,times,class\n";
  for (int i = 0; i < 400; ++i) csv += "a,3,yes\na,1,no\nb,1,yes\nb,9,no\n";
  const Table table = table_from(csv, {.row_weights = "times"});
  const std::vector<double> risk = risks(learnt(table, {.mode = mode}), table);
  CHECK(risk[0] == Approx(0.75).margin(0.02));
  CHECK(risk[2] == Approx(0.1).margin(0.02));
  CHECK_THROWS_AS(learnt(table, {}), OptionError);
}

TEST_CASE("with two rules for three classes, the third is what is left") {
  const Table table = sample_table("iris");
  InduceOptions options = {.mode = Mode::ensemble, .max_rules = 2};
  if (GENERATE(false, true)) options.voting = Voting{Scheme::precision};
  const RuleSet rules = learnt(table, options);
  REQUIRE(rules.rules.size() == 2);
  CHECK_FALSE(std::ranges::contains(rules.rules, rules.otherwise, &Rule::decision));
}

TEST_CASE("compact rules say when they stop for their size") {
  std::string notes;
  const Monitor monitor = {.on_note = [&notes](std::string_view text) { notes += text; }};
  const Table small = sample_table("iris");
  induce_rules(small, small.all_rows(), {.mode = Mode::compact}, monitor);
  CHECK(notes.empty());
  const Table large = bumpy(40'000);
  induce_rules(large, large.all_rows(), {.mode = Mode::compact}, monitor);
  CHECK_THAT(notes, ContainsSubstring("--mode ensemble"));
}

TEST_CASE("a survey's weights, on any scale, give the model of equal weights") {
  const std::string weight = GENERATE("1000", "0.001", "2.5");
  const auto table_with = [](const std::string& each) {
    const auto cells = [&each](Random& random) {
      const std::size_t x = random.below(1000);
      return std::pair(aq::format("{},{},{}", each, x, random.below(1000)), x > 500 ? 0.6 : 0.2);
    };
    return generated("weight,x,idle", 800, cells, {.row_weights = "weight"});
  };
  const RuleSet rules = learnt(table_with(weight), {.mode = Mode::compact});
  CHECK_FALSE(rules.rules.empty());
  CHECK(rules.rules == learnt(table_with("1"), {.mode = Mode::compact}).rules);
}

TEST_CASE("the counts of an aggregated table are evidence, however large") {
  const Table table = table_from("kind,n,class\na,5200,yes\na,4800,no\nb,4600,yes\nb,5400,no\n",
                                 {.row_weights = "n"});
  const std::vector<double> risk = risks(learnt(table, {.mode = Mode::compact}), table);
  CHECK(risk[0] == Approx(0.52).margin(0.005));
  CHECK(risk[2] == Approx(0.46).margin(0.005));
}

TEST_CASE("weighted modes learn through do-not-care and attribute-concept cells") {
  const Missing meaning = GENERATE(Missing::any, Missing::concept_value);
  const auto cells = [](Random& random) {
    const std::size_t side = random.below(2);
    std::string text;
    for (int i = 0; i < 4; ++i) {
      text += i > 0 ? "," : "";
      text += random.unit() < 0.35 ? "?" : std::to_string(50 * side + random.below(60));
    }
    return std::pair(text, 1.0 * side);
  };
  const Table table = generated("a,b,c,d", 600, cells, {.missing = meaning});
  CHECK(held_out_error(table, {.mode = GENERATE(Mode::compact, Mode::ensemble)}) < 0.1);
}

TEST_CASE("weighted rules that vote by their counts are verdicts") {
  const Table table = sample_table(GENERATE("iris", "vote"));
  const InduceOptions options = {.mode = GENERATE(Mode::compact, Mode::ensemble),
                                 .min_strength = 5,
                                 .voting = Voting{GENERATE(Scheme::lers, Scheme::first)}};
  const RuleSet rules = learnt(table, options);
  const auto predictions =
      RuleClassifier(rules, table.schema()).classify(Cases(table, table.all_rows()));
  const auto is_right = [&](Row row) { return predictions[row].decision == table.class_of(row); };
  CHECK(std::ranges::count_if(table.all_rows(), is_right) > 0.93 * table.row_count());
  for (const Rule& rule : rules.rules) {
    CHECK(rule.coverage.right >= 5);
    CHECK(rule.coverage.right * table.row_count() >
          rule.coverage.matched * rules.class_sizes[rule.decision]);
  }
  CHECK_THROWS_AS(learnt(sample_table("vote"), {.mode = Mode::scorecard, .voting = options.voting}),
                  OptionError);
}

TEST_CASE("an ensemble that votes by its counts holds up on new rows of several classes") {
  // Boosting adds such a class up from broad rules, none of which is a verdict.
  std::string csv = "a,b,c,idle,class\n";
  for (int row = 0; row < 625; ++row) {
    const int digits = row * 173 % 625;
    const int a = digits % 5;
    const int b = digits / 5 % 5;
    const int c = digits / 25 % 5;
    csv += aq::format("{},{},{},{},c{}\n", a, b, c, digits / 125,
                      std::max({a, b, c}) - std::min({a, b, c}));
  }
  const Table table = table_from(csv);
  const RowList rows = table.all_rows();
  const RuleSet rules =
      induce_rules(table, RowSpan(rows).first(400),
                   {.mode = Mode::ensemble, .voting = Voting{GENERATE(Scheme::lers, Scheme::aq)}});
  const auto predictions = RuleClassifier(rules, table.schema()).classify(Cases(table, rows));
  const auto is_wrong = [&](Row row) { return predictions[row].decision != table.class_of(row); };
  CHECK(std::ranges::count_if(RowSpan(rows).subspan(400), is_wrong) < 30);
}

TEST_CASE("a large model's sums are its ballots', and it names its three heaviest rules") {
  const Table table = sample_table(GENERATE("iris", "vote"));
  RuleSet rules = learnt(table, {.mode = Mode::ensemble, .covers = 10});
  REQUIRE(rules.rules.size() > 100);
  // Too heavy for the short sums, and heavy enough to fill them several times.
  rules.rules[7].weight = 40.001;
  for (std::size_t i = 10; i < 20; ++i) rules.rules[i].weight = i % 2 == 0 ? 20.5 : -19;
  const Cases cases(table, table.all_rows());
  const Verdicts verdicts = RuleClassifier(rules, table.schema()).judge(cases, 0, cases.size());
  const Votes votes = rule_votes(rules);
  Voter(rules, table.schema())
      .tally(cases, 0, cases.size(), [&](std::size_t row, const Tally& tally) {
        std::vector<Vote> supports = votes.bases;
        for (const Ballot& ballot : tally.fired)
          supports[rules.rules[ballot.rule].decision] += ballot.vote;
        CHECK(std::ranges::equal(supports, tally.supports));
        std::vector<Ballot> heaviest(tally.fired.begin(), tally.fired.end());
        std::ranges::stable_sort(heaviest, std::greater{},
                                 [](const Ballot& one) { return std::abs(one.vote); });
        heaviest.resize(std::min<std::size_t>(heaviest.size(), 3));
        CHECK(
            std::ranges::equal(heaviest, verdicts.fired(row), {}, &Ballot::rule, &FiredRule::rule));
      });
}
