#include "aq/export/csv.hpp"

#include <cmath>

#include "aq/core/format.hpp"
#include "aq/rules/coverage.hpp"
#include "aq/rules/risk.hpp"
#include "aq/rules/rule_text.hpp"
#include "aq/table/csv_writer.hpp"

namespace aq {

std::string rules_as_csv(const RuleSet& rules) {
  const auto figure = [](bool applies, double number) {
    return applies && std::isfinite(number) ? aq::format("{:.6g}", number) : "";
  };
  const std::vector<double> shares = class_shares(rules);
  const bool of_risk = is_risk_model(rules);
  std::string text;
  append_csv_row(text, {"rule", "conditions", "class", "right", "matched", "precision",
                        "precision_low", "precision_high", "lift", "specificity", "weight",
                        "odds_ratio", "first_right", "first_matched"});
  for (std::size_t i = 0; i < rules.rules.size(); ++i) {
    const Rule& rule = rules.rules[i];
    const bool has_rows = rule.coverage.matched > 0;
    const bool has_interval = has_rows && !rules.exact_cover;
    const Reliability trust = reliability(rule.coverage, shares[rule.decision]);
    append_csv_row(
        text, {rules.label(i), conditions_text(rules.schema, rule.conditions),
               rules.schema.decision.values[rule.decision], std::to_string(rule.coverage.right),
               std::to_string(rule.coverage.matched), figure(has_rows, trust.precision),
               figure(has_interval, trust.low), figure(has_interval, trust.high),
               figure(has_rows, trust.lift), std::to_string(rule.stated_specificity()),
               rule.weight ? shortest_decimal(*rule.weight) : "",
               figure(of_risk, of_risk ? odds_ratio(rules, rule) : 0),
               rule.decided ? std::to_string(rule.decided->right) : "",
               rule.decided ? std::to_string(rule.decided->matched) : ""});
  }
  return text;
}

}  // namespace aq
