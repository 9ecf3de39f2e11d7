#include "aq/export/json.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "aq/rules/coverage.hpp"
#include "aq/rules/probability.hpp"
#include "aq/rules/risk.hpp"
#include "aq/rules/rule_file.hpp"
#include "aq/rules/rule_text.hpp"
#include "aq/table/dates.hpp"

namespace aq {
namespace {

using Json = nlohmann::ordered_json;

/// Raised when a field is removed or changes its meaning.
constexpr int json_version = 1;

template <class Value>
Json or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

Json class_json(const RuleSet& rules, std::optional<Code> code) {
  return code ? Json(rules.schema.decision.values[*code]) : Json();
}

Json correction_json(const Correction& correction) {
  Json json;
  for (const auto& [name, field] : correction_fields) json[std::string(name)] = correction.*field;
  return json;
}

Json calibration_json(const RuleSet& rules) {
  Json json = correction_json(rules.calibration.complete);
  json["partial"] = correction_json(rules.calibration.partial);
  json["default"] = unmatched_probabilities(rules);
  return json;
}

Json usual_json(const RuleSet& rules, const Attribute& attribute) {
  const auto usual = std::ranges::find(rules.usual, attribute.name, &Usual::attribute);
  if (usual == rules.usual.end()) return nullptr;
  return {{"range", or_null(usual->range)}, {"missing", usual->missing}};
}

Json decision_json(const RuleSet& rules) {
  const Attribute& decision = rules.schema.decision;
  Json classes = Json::array();
  for (Code code = 0; code < decision.values.size(); ++code) {
    classes.push_back({{"name", decision.values[code]},
                       {"rows", rules.class_sizes[code]},
                       {"cost", class_cost(rules, code)},
                       {"base", class_base(rules, code)}});
  }
  return {{"name", decision.name}, {"classes", classes}};
}

Json attributes_json(const RuleSet& rules) {
  Json attributes = Json::array();
  for (const Attribute& attribute : rules.schema.attributes) {
    const char* const type = attribute.type == Type::date ? "date"
                             : attribute.is_numeric()     ? "number"
                                                          : "nominal";
    const double percent = attribute.scale.percent;
    attributes.push_back(
        {{"name", attribute.name},
         {"type", type},
         {"values", attribute.values},
         {"percent", percent > 0 ? Json(percent) : Json()},
         {"first_year", attribute.type == Type::date ? Json(attribute.first_year) : Json()},
         {"usual", usual_json(rules, attribute)}});
  }
  return attributes;
}

Json voting_json(const Voting& voting, double unit) {
  return {{"scheme", scheme_name(voting.scheme)},
          {"matching_factor", voting.matching_factor},
          {"specificity", voting.specificity},
          {"support", voting.support},
          {"conditional_probability", voting.conditional_probability},
          {"unit", unit}};
}

Json bound_json(const Attribute& attribute, double bound) {
  if (std::isinf(bound)) return nullptr;
  return attribute.type == Type::date ? Json(format_date(bound)) : Json(bound);
}

Json condition_json(const Attribute& attribute, const Condition& condition) {
  Json json;
  json["attribute"] = attribute.name;
  if (condition.test == Test::values) {
    json["test"] = condition.negated ? "not in" : "in";
    json["values"] = Json::array();
    for (const Code value : condition.values) json["values"].push_back(attribute.values[value]);
  } else if (condition.test == Test::interval) {
    const Interval& interval = condition.interval;
    json["test"] = "interval";
    json["low"] = bound_json(attribute, interval.low);
    json["low_closed"] = interval.low_closed;
    json["high"] = bound_json(attribute, interval.high);
    json["high_closed"] = interval.high_closed;
  } else {
    json["test"] = condition.test == Test::missing ? "missing" : "known";
  }
  return json;
}

Json rule_json(const RuleSet& rules, std::size_t index, Vote vote, double class_share) {
  const Rule& rule = rules.rules[index];
  Json conditions = Json::array();
  for (const Condition& condition : rule.conditions) {
    conditions.push_back(condition_json(rules.schema.attributes[condition.attribute], condition));
  }
  // What is undefined here is NaN or infinite, and is written as null.
  const Reliability figures = reliability(rule.coverage, class_share);
  const bool has_interval = rule.coverage.matched > 0 && !rules.exact_cover;
  Json first;
  if (rule.decided) first = {{"right", rule.decided->right}, {"matched", rule.decided->matched}};
  return {{"id", rules.label(index)},
          {"text", rule_text(rules.schema, rule)},
          {"conditions", std::move(conditions)},
          {"class", rules.schema.decision.values[rule.decision]},
          {"right", rule.coverage.right},
          {"matched", rule.coverage.matched},
          {"specificity", rule.stated_specificity()},
          {"weight", or_null(rule.weight)},
          {"vote", vote},
          {"precision", figures.precision},
          {"precision_interval", has_interval ? Json{figures.low, figures.high} : Json()},
          {"lift", figures.lift},
          {"first", std::move(first)},
          {"odds_ratio", is_risk_model(rules) ? Json(odds_ratio(rules, rule)) : Json()}};
}

}  // namespace

std::string rules_as_json(const RuleSet& rules) {
  const Votes votes = rule_votes(rules);
  const std::vector<double> shares = class_shares(rules);
  const Notation& notation = rules.schema.notation;
  Json json = {{"format", "aq-rules"},
               {"version", json_version},
               {"decision", decision_json(rules)},
               {"attributes", attributes_json(rules)},
               {"missing", missing_names[static_cast<std::size_t>(rules.schema.missing)]},
               {"missing_marks", rules.schema.missing_marks},
               {"case", letter_case_names[static_cast<std::size_t>(notation.letter_case)]},
               {"decimal", notation.decimal ? Json(std::string(1, *notation.decimal)) : Json()},
               {"date_format", notation.date_format.empty() ? Json() : Json(notation.date_format)},
               {"voting", voting_json(rules.voting, votes.unit)},
               {"calibration", calibration_json(rules)},
               {"target", class_json(rules, rules.target)},
               {"positive", class_json(rules, positive_class(rules))},
               {"threshold", or_null(rules.threshold)},
               {"point_worth", or_null(rules.point_worth)},
               {"exact_cover", rules.exact_cover}};
  json["otherwise"] = rules.schema.decision.values[rules.otherwise];

  // A rule as a tree takes ten times the memory of its text, so the rules are added one at a time,
  // each on a line, before the brace that closes the rest.
  constexpr bool ascii_only = true;  // No control code reaches a terminal.
  std::string text = json.dump(2, ' ', ascii_only);
  text.replace(text.rfind('\n'), std::string::npos, ",\n  \"rules\": [");
  for (std::size_t i = 0; i < rules.rules.size(); ++i) {
    text += i == 0 ? "\n    " : ",\n    ";
    text += rule_json(rules, i, votes.rules[i].complete, shares[rules.rules[i].decision])
                .dump(-1, ' ', ascii_only);
  }
  text += "\n  ]\n}\n";
  return text;
}

}  // namespace aq
