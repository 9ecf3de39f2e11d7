#include "aq/core/format.hpp"
#include "aq/rules/risk.hpp"
#include "aq/rules/rule_text.hpp"
#include "report/html/views.hpp"

namespace aq {
namespace {

/// A card with more lines than this is set smaller, in two columns.
constexpr std::size_t most_lines_in_one_column = 12;

View total_box(const RiskOfTotal& entry, const Audit& audit, Code positive) {
  const auto seen = audit.totals.find(entry.total);
  const bool is_extreme = entry.risk < 0.01 || entry.risk > 0.999;
  return {{"total", std::to_string(entry.total)},
          {"risk", is_extreme ? aq::format("{:.2f}%", 100 * entry.risk) : percent(entry.risk)},
          {"share", aq::format("{:.2f}", entry.risk)},
          {"flagged", flag(entry.decision == positive)},
          {"observed", seen == audit.totals.end()
                           ? "–"
                           : aq::format("{} of {}", seen->second.right, seen->second.matched)}};
}

}  // namespace

View card_view(const RuleSet& rules, const Audit& audit, const Html& evidence) {
  const Code positive = positive_class(rules).value();
  View view{{"outcome", rule_html(decision_text(rules.schema, positive))},
            {"positive", isolated(audit.classes[positive])},
            {"long", flag(rules.rules.size() > most_lines_in_one_column)},
            {"evidence", evidence}};
  for (const Rule& rule : rules.rules) {
    View line{{"points", aq::format("{:+}", points_of(rules, rule))}};
    add_conditions(line, rules.schema, rule);
    view.add("lines", std::move(line));
  }
  for (const RiskOfTotal& entry : risk_table(rules)) {
    view.add("totals", total_box(entry, audit, positive));
  }
  return view;
}

}  // namespace aq
