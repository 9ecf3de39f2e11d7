#include "support/random_rules.hpp"

#include <array>

#include "aq/core/format.hpp"
#include "aq/core/rows.hpp"

namespace aq::test {
namespace {

constexpr std::size_t grid_points = 9;

double grid_point(const Attribute& attribute, std::size_t index) {
  constexpr double half_day = 43200;
  const auto step = static_cast<double>(index);
  return attribute.type == Type::date ? 1704067200 + half_day * step : (step - 3) / 10;
}

Condition random_condition(Random& random, const Schema& schema, std::uint32_t index) {
  const Attribute& attribute = schema.attributes[index];
  if (random.below(8) == 0) return {index, random.below(2) == 0 ? Test::missing : Test::known};
  if (!attribute.is_numeric()) {
    Condition condition{index, Test::values, random.below(2) == 0};
    for (Code value = 0; value < attribute.values.size(); ++value) {
      if (random.below(3) == 0) condition.values.push_back(value);
    }
    return condition;
  }
  Condition condition{index, Test::interval};
  const std::size_t low = random.below(grid_points - 1);
  const std::size_t high = low + 1 + random.below(grid_points - 1 - low);
  const std::size_t sides = random.below(3);
  if (sides != 0) {
    condition.interval.low = grid_point(attribute, low);
    condition.interval.low_closed = random.below(2) == 0;
  }
  if (sides != 1) {
    condition.interval.high = grid_point(attribute, high);
    condition.interval.high_closed = random.below(2) == 0;
  }
  return condition;
}

}  // namespace

RuleSet random_rules(Random& random, const RuleShape& shape) {
  RuleSet rules;
  for (std::size_t i = 0; i < shape.attributes; ++i) {
    const Type type = std::array{Type::nominal, Type::number, Type::date}[i % 3];
    rules.schema.attributes.push_back({aq::format("a{}", i), type});
    if (type == Type::nominal) rules.schema.attributes.back().values = {"p", "q", "r", "s"};
  }
  rules.schema.decision.name = "class";
  for (std::size_t i = 0; i < shape.classes; ++i) {
    rules.schema.decision.values.push_back(aq::format("c{}", i));
    rules.class_sizes.push_back(10 + random.below(2));
  }
  rules.otherwise = random.below(shape.classes);
  RowList order = first_rows(shape.attributes);
  for (std::size_t number = 1; number <= shape.rules; ++number) {
    Rule& rule = rules.rules.emplace_back();
    rule.number = number;
    rule.decision = random.below(shape.classes);
    rule.coverage.right = 1 + random.below(3);
    rule.coverage.matched = rule.coverage.right + random.below(2);
    if (shape.weighted) rule.weight = static_cast<double>(random.below(7)) / 2 - 1;
    random.shuffle(order);
    const std::size_t length =
        shape.least_conditions + random.below(shape.most_conditions - shape.least_conditions + 1);
    for (std::size_t i = 0; i < length; ++i) {
      rule.conditions.push_back(random_condition(random, rules.schema, order[i]));
    }
  }
  return rules;
}

Cases random_cases(Random& random, const Schema& schema, std::size_t rows) {
  Cases cases(schema.attributes.size(), rows);
  for (std::size_t row = 0; row < rows; ++row) {
    const double missing_share = row % 10 == 0 ? 0.9 : 0.15;
    for (std::size_t i = 0; i < schema.attributes.size(); ++i) {
      const Attribute& attribute = schema.attributes[i];
      const Code value = random.below(attribute.values.size() + 1);
      cases.at(i, row) =
          random.unit() < missing_share ? Cell::of_missing(schema.missing)
          : attribute.is_numeric()
              ? Cell::of_number(grid_point(attribute, random.below(grid_points)))
              : Cell::of_value(value < attribute.values.size() ? value : Cell::unseen);
    }
  }
  return cases;
}

std::vector<Voting> every_voting() {
  std::vector<Voting> votings = {
      {Scheme::precision}, {Scheme::aq}, {Scheme::first}, {Scheme::odds}};
  for (unsigned bits = 0; bits < 16; ++bits) {
    votings.push_back(
        {Scheme::lers, (bits & 1U) == 0, (bits & 2U) == 0, (bits & 4U) == 0, (bits & 8U) != 0});
  }
  return votings;
}

const std::vector<std::string>& awkward_names() {
  static const std::vector<std::string> names = {"it's",
                                                 "say \"hi\"",
                                                 "a,b",
                                                 "two words",
                                                 "back\\slash\\",
                                                 "\\u0041\n\\",
                                                 "line\nbreak",
                                                 "cr\r\nlf",
                                                 "tab\there",
                                                 "\x1b[31mred",
                                                 "'); DROP TABLE t; --",
                                                 "*/ 1 /*",
                                                 "`tick`",
                                                 "${x}",
                                                 ":name",
                                                 "select",
                                                 "THEN",
                                                 "number",
                                                 "not",
                                                 "# no comment",
                                                 "-1",
                                                 "1e5",
                                                 "x <= 2",
                                                 "{a}",
                                                 "[1 of 2]",
                                                 "größe",
                                                 "年齢",
                                                 "😀",
                                                 "\xe2\x80\xa8",
                                                 " padded ",
                                                 "100%",
                                                 "a.b",
                                                 "?",
                                                 "=1+1"};
  return names;
}

void rename(Schema& schema, const std::vector<std::string>& names, Random& random) {
  std::vector<std::string> pool = names;
  const auto rename_values = [&](Attribute& attribute) {
    random.shuffle(pool);
    attribute.values.assign(pool.begin(), pool.begin() + attribute.values.size());
  };
  rename_values(schema.decision);
  for (Attribute& attribute : schema.attributes) rename_values(attribute);
  random.shuffle(pool);
  for (std::size_t i = 0; i < schema.attributes.size(); ++i) schema.attributes[i].name = pool[i];
  schema.decision.name = pool.back();
}

}  // namespace aq::test
