#include "aq/rules/rule_text.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "aq/core/format.hpp"
#include "aq/rules/voting.hpp"
#include "aq/table/dates.hpp"
#include "table/text/characters.hpp"

namespace aq {
namespace {

constexpr auto reserved_words =
    std::to_array<std::string_view>({"IF", "AND", "THEN", "TRUE", "OTHERWISE", "in", "not", "is",
                                     "missing", "known", "number", "date"});

bool is_letter_of_any_script(std::int32_t point) {
  const utf8proc_category_t category = utf8proc_category(point);
  return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO;
}

bool can_be_bare(std::string_view name) {
  if (name.empty() || name.front() == '.' || name.front() == '-') return false;
  if (std::ranges::find(reserved_words, name) != reserved_words.end()) return false;
  while (!name.empty()) {
    const std::int32_t point = take_character(name);
    const bool plain =
        (point >= '0' && point <= '9') || point == '_' || point == '.' || point == '-';
    if (point < 0 || !(plain || is_letter_of_any_script(point))) return false;
  }
  return true;
}

std::string values_text(const Attribute& attribute, const Condition& condition) {
  if (condition.values.size() == 1) {
    return (condition.negated ? " != " : " = ") + name_text(attribute.values[condition.values[0]]);
  }
  std::string text = condition.negated ? " not in {" : " in {";
  for (const Code& value : condition.values) {
    if (&value != condition.values.data()) text += ", ";
    text += name_text(attribute.values[value]);
  }
  return text + "}";
}

std::string interval_text(const Attribute& attribute, const Interval& interval) {
  const std::string name = name_text(attribute.name);
  if (std::isinf(interval.high)) {
    if (std::isinf(interval.low)) return name + " is known";
    return name + (interval.low_closed ? " >= " : " > ") + number_text(attribute, interval.low);
  }
  const std::string high = number_text(attribute, interval.high);
  if (interval == Interval{interval.high, interval.high, true, true}) return name + " = " + high;
  std::string text = name + (interval.high_closed ? " <= " : " < ") + high;
  if (std::isinf(interval.low)) return text;
  return number_text(attribute, interval.low) + (interval.low_closed ? " <= " : " < ") + text;
}

}  // namespace

std::string name_text(std::string_view name) {
  if (can_be_bare(name)) return std::string(name);
  // printable() writes JSON's own \u escapes.
  return '"' + printable(replaced(name, {{'"', "\\\""}, {'\\', "\\\\"}})) + '"';
}

std::string number_text(const Attribute& attribute, double number) {
  return attribute.type == Type::date ? format_date(number) : shortest_decimal(number);
}

std::string condition_text(const Attribute& attribute, const Condition& condition) {
  if (condition.test == Test::interval) return interval_text(attribute, condition.interval);
  const std::string name = name_text(attribute.name);
  if (condition.test == Test::values) return name + values_text(attribute, condition);
  return name + (condition.test == Test::missing ? " is missing" : " is known");
}

std::string conditions_text(const Schema& schema, std::span<const Condition> conditions) {
  if (conditions.empty()) return "TRUE";
  std::string text;
  for (const Condition& condition : conditions) {
    if (!text.empty()) text += " AND ";
    text += condition_text(schema.attributes[condition.attribute], condition);
  }
  return text;
}

std::string decision_text(const Schema& schema, Code decision) {
  return name_text(schema.decision.name) + " = " + name_text(schema.decision.values[decision]);
}

std::string rule_text(const Schema& schema, const Rule& rule) {
  return "IF " + conditions_text(schema, rule.conditions) + " THEN " +
         decision_text(schema, rule.decision);
}

std::string voting_text(const Voting& voting) {
  std::string text(scheme_name(voting.scheme));
  if (voting.scheme != Scheme::lers) return text;
  for (const auto& [name, setting] : lers_switches) {
    if (voting.*setting != Voting{}.*setting) text += aq::format(" {}", name);
  }
  return text;
}

}  // namespace aq
