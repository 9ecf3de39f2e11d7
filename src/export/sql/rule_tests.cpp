#include "export/sql/rule_tests.hpp"

#include <cmath>

#include "aq/core/format.hpp"
#include "aq/table/dates.hpp"

namespace aq::sql {
namespace {

std::string within(const Attribute& attribute, const std::string& column,
                   const Interval& interval) {
  Expressions bounds;
  const auto add = [&](std::string_view comparison, double bound) {
    if (std::isinf(bound)) return;
    bounds.push_back(aq::format("{} {} {}", column, comparison, shortest_decimal(bound)));
    if (attribute.type == Type::date) bounds.back() += " /* " + format_date(bound) + " */";
  };
  add(interval.low_closed ? ">=" : ">", interval.low);
  add(interval.high_closed ? "<=" : "<", interval.high);
  return bounds.empty() ? column + " IS NOT NULL" : joined(bounds, " AND ");
}

std::string among(const Attribute& attribute, const std::string& column, const Condition& condition,
                  Syntax syntax) {
  Expressions listed;
  for (const Code code : condition.values) {
    const std::string& value = attribute.values[code];
    if (!attribute.is_numeric()) {
      listed.push_back(syntax.text(value));
    } else if (const auto interval = spelt_interval(value)) {
      listed.push_back(within(attribute, column, *interval));
    }
  }
  const bool negated = condition.negated;
  if (listed.empty()) return negated ? column + " IS NOT NULL" : "1 = 0";
  if (attribute.is_numeric()) return (negated ? "NOT (" : "(") + chained(listed, " OR ") + ")";
  if (listed.size() == 1) return column + (negated ? " <> " : " = ") + listed[0];
  return column + (negated ? " NOT IN (" : " IN (") + joined(listed, ", ") + ")";
}

std::string plain_test(const Attribute& attribute, const std::string& column,
                       const Condition& condition, Syntax syntax) {
  switch (condition.test) {
    case Test::missing: return column + " IS NULL";
    case Test::known: return column + " IS NOT NULL";
    case Test::interval: return within(attribute, column, condition.interval);
    default: return among(attribute, column, condition, syntax);
  }
}

}  // namespace

RuleTests::RuleTests(const RuleSet& rules, const Expressions& columns, Syntax syntax) {
  const bool missing_matches_all = rules.schema.missing >= Missing::any;
  for (const Rule& rule : rules.rules) {
    Expressions& tests = tests_.emplace_back();
    for (const Condition& condition : rule.conditions) {
      const std::string& column = columns[condition.attribute];
      const std::string test =
          plain_test(rules.schema.attributes[condition.attribute], column, condition, syntax);
      tests.push_back(missing_matches_all ? aq::format("({} IS NULL OR {})", column, test) : test);
    }
  }
}

std::string RuleTests::all_hold(std::size_t rule) const {
  return tests_[rule].empty() ? "1 = 1" : chained(tests_[rule], " AND ");
}

}  // namespace aq::sql
