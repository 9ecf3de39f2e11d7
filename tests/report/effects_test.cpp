#include "aq/validate/effects.hpp"

#include <cmath>
#include <map>
#include <ranges>

#include "aq/classify/rule_classifier.hpp"
#include "aq/core/format.hpp"
#include "aq/core/random.hpp"
#include "aq/rules/probability.hpp"
#include "aq/rules/rule_file.hpp"
#include "aq/validate/audit.hpp"
#include "support/catch.hpp"

namespace aq {
namespace {

constexpr std::string_view additive_rules = R"(# aq-rules 2
decision class: no (300), yes (100)
attribute x: number
attribute colour: red, green, blue
attribute z: number
voting odds
R1: IF x > 3 THEN class = yes  [1 of 1] weight 0.7
R2: IF x <= 5 AND colour = red THEN class = yes  [1 of 1] weight -1.5
R3: IF x >= 7 AND colour != blue AND z > 0 THEN class = no  [1 of 1] weight 0.9
R4: IF x is missing THEN class = yes  [1 of 1] weight 2
R5: IF z > 1 AND z < 4 THEN class = yes  [1 of 1] weight 0.3
OTHERWISE class = no
)";

Cases drawn_cases(std::size_t rows) {
  Random random(1);
  Cases cases(3, rows);
  for (std::size_t row = 0; row < rows; ++row) {
    const std::size_t x = random.below(10);
    if (row % 11 != 0) cases.at(0, row) = Cell::of_number(static_cast<double>(x));
    cases.at(1, row) = Cell::of_value(x < 2 ? 0 : random.below(3));
    cases.at(2, row) = Cell::of_number(static_cast<double>(random.below(5)));
  }
  return cases;
}

Cell cell_of(const Level& level) {
  const Condition& condition = level.condition.value();
  if (condition.test == Test::missing) return {};
  if (condition.test == Test::values) return Cell::of_value(condition.values.at(0));
  const auto& [low, high, low_closed, high_closed] = condition.interval;
  return Cell::of_number(std::isinf(low) ? high - 0.25 : low + 0.25);
}

/// The classifier's mean log-odds of `yes`, with some attributes set to one cell in all rows.
double mean_log_odds(const RuleSet& rules, Cases cases, const std::map<std::size_t, Cell>& set) {
  for (std::size_t row = 0; row < cases.size(); ++row) {
    for (const auto& [attribute, cell] : set) cases.at(attribute, row) = cell;
  }
  const Estimates estimates = RuleClassifier(rules, rules.schema).estimate(cases);
  double sum = 0;
  for (std::size_t row = 0; row < cases.size(); ++row) sum += logit(estimates.of(row)[1]);
  return sum / static_cast<double>(cases.size());
}

}  // namespace

TEST_CASE("an attribute's effect is the classifier's partial dependence, about its mean") {
  const RuleSet rules = parse_rules(additive_rules);
  const Cases cases = drawn_cases(300);
  const Effects effects = additive_effects(rules, cases, std::vector<std::size_t>{0, 1, 2});
  CHECK(effects.classes == std::vector<Code>{1});
  CHECK(effects.attributes[0].levels.size() == 5);
  for (const Effect& effect : effects.attributes) {
    const auto at = [&](const Level& level) {
      return mean_log_odds(rules, cases, {{effect.attribute, cell_of(level)}});
    };
    double mean = 0;
    for (const Level& level : effect.levels)
      mean += at(level) * static_cast<double>(level.rows) / 300;
    for (const Level& level : effect.levels) {
      CHECK(level.shifts[0] == Approx(at(level) - mean).margin(1e-4));
    }
  }
}

TEST_CASE("a pair's effect is what the two attributes' own effects leave unexplained") {
  const RuleSet rules = parse_rules(additive_rules);
  const Cases cases = drawn_cases(300);
  const PairEffect pair = additive_effects(rules, cases, {}).pairs.at(0);
  REQUIRE(std::pair(pair.first.attribute, pair.second.attribute) == std::pair(0UZ, 1UZ));
  const std::size_t columns = pair.second.levels.size();
  const auto joint = [&](std::size_t row, std::size_t column) {
    return mean_log_odds(
        rules, cases,
        {{0, cell_of(pair.first.levels[row])}, {1, cell_of(pair.second.levels[column])}});
  };
  const auto shift = [&](std::size_t row, std::size_t column) {
    return pair.shifts[row * columns + column];
  };
  // Each attribute's own effect cancels in a difference of differences.
  for (std::size_t row = 1; row < pair.first.levels.size(); ++row) {
    for (std::size_t column = 1; column < columns; ++column) {
      const auto contrast = [&](const auto& f) {
        return f(row, column) - f(row, 0) - f(0, column) + f(0, 0);
      };
      CHECK(contrast(shift) == Approx(contrast(joint)).margin(1e-4));
    }
  }
}

TEST_CASE("attributes are told apart where a class is too rare ever to be predicted") {
  const RuleSet rules = parse_rules(R"(# aq-rules 2
decision class: no (39960), yes (40)
attribute signal: a, b
attribute noise: a, b
voting odds
base no = 0, yes = -9
R1: IF signal = a THEN class = yes  [1 of 1] weight 3
R2: IF noise = a THEN class = yes  [1 of 1] weight 0.1
OTHERWISE class = no
)");
  std::string table = "signal,noise,class\n";
  for (int i = 0; i < 40'000; ++i) {
    table += aq::format("{},{},{}\n", i % 4 == 0 ? 'a' : 'b', i / 1000 % 2 == 0 ? 'a' : 'b',
                        i % 1000 == 0 ? "yes" : "no");
  }
  CaseReader reader = CaseReader::of_text(table, rules.schema);
  const Audit audit = audit_rules(rules, reader);
  CHECK(audit.scorecard.classes()[1].predicted == 0);
  CHECK(audit.importance_by == Figure::auc);
  CHECK(audit.attributes[0].loss.value() == Approx(0.875 - 0.5).margin(0.1));
  CHECK(audit.attributes[1].loss.value() == Approx(0).margin(0.03));
}

}  // namespace aq
