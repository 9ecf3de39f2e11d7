#include <algorithm>
#include <cmath>
#include <functional>
#include <ranges>

#include "aq/core/format.hpp"
#include "aq/core/order.hpp"
#include "aq/report/rules_page.hpp"
#include "aq/rules/coverage.hpp"
#include "aq/rules/risk.hpp"
#include "aq/rules/rule_text.hpp"
#include "report/html/views.hpp"

namespace aq {
namespace {

/// A larger cover is not read rule by rule, nor is an additive model, which has its plots.
constexpr std::size_t largest_cover_listed_whole = 5000;
/// Of those, the rules that get a row.
constexpr std::size_t most_rule_rows = 500;
constexpr std::size_t most_rules_in_fragment = 100;

std::string counts_text(const Coverage& coverage) {
  return aq::format("{} of {}", coverage.right, coverage.matched);
}

/// The heading of the weights; empty if no rule states one.
const char* weight_heading(const RuleSet& rules) {
  if (rules.point_worth) return "Points";
  const auto is_weighted = [](const Rule& rule) { return rule.weight.has_value(); };
  return std::ranges::any_of(rules.rules, is_weighted) ? "Weight" : "";
}

std::string stated_weight(const Rule& rule) {
  return rule.weight ? shortest_decimal(*rule.weight) : "–";
}

class RuleTable {
 public:
  RuleTable(const RuleSet& rules, const Audit& audit, RowOrigin origin, std::string_view id_name)
      : rules_(rules),
        audit_(audit),
        origin_(origin),
        id_name_(id_name),
        styles_(class_styles(audit.scorecard)),
        weight_heading_(weight_heading(rules)),
        additive_(rules.voting.scheme == Scheme::odds),
        of_one_class_(is_risk_model(rules) && std::ranges::all_of(rules.rules,
                                                                  [&](const Rule& rule) {
                                                                    return rule.decision ==
                                                                           positive_class(rules);
                                                                  })),
        shifts_(additive_ ? log_odds_shifts(rules) : std::vector<double>(rules.rules.size())),
        order_(first_rows(rules.rules.size())),
        listed_(additive_ || order_.size() > largest_cover_listed_whole
                    ? std::min(order_.size(), most_rule_rows)
                    : order_.size()) {
    for (const RuleAudit& rule : audit.rules) {
      widest_coverage_ = std::max(widest_coverage_, static_cast<double>(rule.coverage.matched));
    }
    if (is_reordered()) {
      sort_descending(order_, [this](Row rule) { return influence(rule); });
    }
  }

  RuleList render() const {
    const std::size_t unlisted = order_.size() - listed_;
    const bool has_examples = std::ranges::any_of(audit_.rules, [](const RuleAudit& rule) {
      return !rule.right.empty() || !rule.wrong.empty();
    });
    View view{
        {"selection", selection()},
        {"has_examples", flag(has_examples)},
        {"decision_name", rules_.schema.decision.name},
        {"by_coverage", flag(!additive_ && rules_.voting.scheme != Scheme::first)},
        {"then_name",
         of_one_class_ ? "Odds of " + audit_.classes[positive_class(rules_).value()] : "Then"},
        {"precision_name", of_one_class_ ? "Observed risk" : "Precision"},
        {"weight_name", weight_heading_},
        {"shows_trained", flag(origin_ != RowOrigin::training)},
        {"unlisted", unlisted > 0 ? counted(unlisted, "rule") : ""},
        {"voting", voting()}};
    add_kinds(view);
    return {std::move(view),
            {render_rows("rule.html", listed_, [this](std::size_t i) { return row(order_[i]); }),
             render_rows("rule_line.html", unlisted,
                         [this](std::size_t i) { return line(order_[listed_ + i]); })}};
  }

 private:
  bool is_reordered() const {
    if (additive_) return order_.size() > rules_at_a_time;
    return listed_ < order_.size() && rules_.voting.scheme != Scheme::first;
  }

  /// The rows that a rule matches or, in an additive model, the deviation of what it adds to them.
  double influence(Row rule) const {
    const double share =
        static_cast<double>(audit_.rules[rule].coverage.matched) / audit_.scorecard.tested();
    return additive_ ? std::abs(shifts_[rule]) * std::sqrt(share * (1 - share)) : share;
  }

  std::string selection() const {
    if (listed_ == order_.size()) {
      return is_reordered() ? "Those that move the odds most come first." : "";
    }
    const char* const which = is_reordered() ? "match most rows" : "come first";
    return aq::format("The {} of {} rules that {}.", listed_, order_.size(),
                      additive_ ? "move the odds most" : which);
  }

  /// "0.85 for good, 0 for bad".
  Html by_class(const std::vector<double>& numbers) const {
    std::vector<Html> parts;
    for (const auto& [number, name] : std::views::zip(numbers, audit_.classes)) {
      parts.push_back(aq::format("{:g} for ", number) + isolated(name));
    }
    return comma_separated(parts);
  }

  Html voting() const {
    Html text;
    if (additive_) {
      text += "Each rule that matches multiplies the odds of its class. ";
    } else if (!weight_heading_.empty()) {
      text += "A rule that matches votes with its weight. ";
    }
    if (!rules_.bases.empty()) text += "The log-odds start from " + by_class(rules_.bases) + ". ";
    const std::optional<Code> positive = positive_class(rules_);
    if (rules_.threshold && positive) {
      return text + "The class is " + isolated(audit_.classes[*positive]) +
             aq::format(" from a risk of {:.4g}% up.", 100 * *rules_.threshold);
    }
    if (!rules_.costs.empty()) text += "Missing a class costs " + by_class(rules_.costs) + ". ";
    if (additive_ && !rules_.bases.empty()) return text;
    return text + "Where no rule decides, the class is " +
           isolated(audit_.classes[rules_.otherwise]) + ".";
  }

  /// What the menu beside the filter offers. `kind_text` is what a line() of that kind holds.
  void add_kinds(View& view) const {
    if (of_one_class_) {
      for (const char* const direction : {"raises", "lowers"}) {
        view.add("kinds", {{"kind", direction},
                           {"kind_text", aq::format("  {} odds ", direction)},
                           {"name", aq::format("What {} the risk", direction)}});
      }
      return;
    }
    for (Code code = 0; code < rules_.schema.decision.values.size(); ++code) {
      view.add("kinds", {{"kind", std::to_string(code)},
                         {"kind_text", " THEN " + decision_text(rules_.schema, code) + "  "},
                         {"name", audit_.classes[code]}});
    }
  }

  const char* direction(Row rule) const { return shifts_[rule] < 0 ? "lowers" : "raises"; }

  /// Whether the rule was made to match no training row of another class.
  bool is_pure_by_design(const Rule& rule) const {
    return rule.coverage.right == rule.coverage.matched && (rules_.exact_cover || !rule.weight);
  }

  View precision_bar(const Rule& rule, const Coverage& coverage) const {
    const Rate precision = rate(coverage.right, coverage.matched);
    if (!precision) return bar(precision, 1, "–");
    if (origin_ != RowOrigin::unseen && *precision == 1 && is_pure_by_design(rule)) {
      return bar(precision, 1, counts_text(coverage), "by design");
    }
    if (origin_ == RowOrigin::training && rules_.exact_cover) {
      return bar(precision, 1, percent(precision));
    }
    const Reliability trust = reliability(coverage, 1);
    return bar(precision, 1, percent(precision), percent_range(trust.low, trust.high));
  }

  View row(Row index) const {
    const Rule& rule = rules_.rules[index];
    const Coverage& coverage = audit_.rules[index].coverage;
    const double rows = audit_.scorecard.tested();
    const double class_share = audit_.scorecard.classes()[rule.decision].actual / rows;
    const bool has_lift = coverage.matched > 0 && class_share > 0;
    View view{
        {"label", rules_.label(index)},
        {"place", std::to_string(index)},
        {"length", std::to_string(rule.conditions.size())},
        {"kind", of_one_class_ ? direction(index) : std::to_string(rule.decision)},
        {"decision", audit_.classes[rule.decision]},
        {"style", styles_[rule.decision]},
        {"lift", has_lift ? aq::format("{:.2f}", reliability(coverage, class_share).lift) : "–"},
        {"weight", weight_heading_.empty() ? "" : stated_weight(rule)}};
    add_conditions(view, rules_.schema, rule);
    if (additive_) {
      view.add("change", {{"key", aq::format("{:.6g}", shifts_[index])},
                          {"direction", direction(index)},
                          {"implied", flag(of_one_class_)},
                          {"factor", odds_factor(shifts_[index])}});
    }
    view.add("bars", bar(coverage.matched, widest_coverage_, std::to_string(coverage.matched),
                         percent(rate(coverage.matched, rows))));
    view.add("bars", precision_bar(rule, coverage));
    if (origin_ != RowOrigin::training) {
      const Rate trained = rate(rule.coverage.right, rule.coverage.matched);
      const bool counts_only = trained && (rules_.exact_cover || is_pure_by_design(rule));
      View cell = bar(trained, 1, counts_only ? counts_text(rule.coverage) : percent(trained));
      cell.set("counts", counts_text(rule.coverage));
      view.add("trained", std::move(cell));
    }
    add_examples(view, index);
    return view;
  }

  View line(Row index) const {
    const Rule& rule = rules_.rules[index];
    const std::string change =
        additive_ ? aq::format("{} odds {}  ", direction(index), odds_factor(shifts_[index])) : "";
    return {
        {"line", rules_.label(index) + ": " + rule_html(rule_text(rules_.schema, rule)) +
                     aq::format("  {}[{}]", change, counts_text(audit_.rules[index].coverage))}};
  }

  void add_examples(View& view, Row index) const {
    const RuleAudit& audit = audit_.rules[index];
    if (audit.right.empty() && audit.wrong.empty()) return;
    View examples;
    examples.add("headings", text_item(id_name_));
    for (const Condition& condition : rules_.rules[index].conditions) {
      examples.add("headings", text_item(rules_.schema.attributes[condition.attribute].name));
    }
    examples.add("headings", text_item(rules_.schema.decision.name));
    for (const bool is_right : {true, false}) {
      // A rule that speaks against its class is right about the rows outside it.
      for (const ExampleRow& example :
           is_right == (shifts_[index] >= 0) ? audit.right : audit.wrong) {
        View cells{{"outcome", is_right ? "right" : "wrong"}};
        cells.add("cells", text_item(example.id));
        for (const std::string& cell : example.cells) cells.add("cells", text_item(cell));
        cells.add("cells", text_item(example.actual));
        examples.add("rows", std::move(cells));
      }
    }
    view.add("examples", std::move(examples));
  }

  const RuleSet& rules_;
  const Audit& audit_;
  const RowOrigin origin_;
  const std::string_view id_name_;
  const std::vector<std::string> styles_;
  const std::string_view weight_heading_;
  const bool additive_;
  /// Whether all rules speak of the positive class, for it or against.
  const bool of_one_class_;
  const std::vector<double> shifts_;
  RowList order_;
  /// The first so many of `order_` have rows.
  const std::size_t listed_;
  double widest_coverage_ = 0;
};

}  // namespace

void add_conditions(View& view, const Schema& schema, const Rule& rule) {
  for (const Condition& condition : rule.conditions) {
    view.add(
        "conditions",
        {{"text", rule_html(condition_text(schema.attributes[condition.attribute], condition))},
         {"joint", flag(&condition != rule.conditions.data())}});
  }
  if (rule.conditions.empty()) view.add("conditions", {{"text", "TRUE"}});
}

RuleList rule_list(const RuleSet& rules, const Audit& audit, RowOrigin origin,
                   std::string_view id_name) {
  return RuleTable(rules, audit, origin, id_name).render();
}

std::string rules_fragment(const RuleSet& rules) {
  const std::size_t shown = std::min(rules.rules.size(), most_rules_in_fragment);
  const std::string first = shown < rules.rules.size() ? aq::format("The first {} of ", shown) : "";
  View view{{"caption", first + counted(rules.rules.size(), "rule") + " for " +
                            isolated(rules.schema.decision.name) + "; voting " +
                            voting_text(rules.voting)},
            {"weight_name", weight_heading(rules)}};
  for (std::size_t i = 0; i < shown; ++i) {
    const Rule& rule = rules.rules[i];
    view.add("rules", {{"label", rules.label(i)},
                       {"conditions", rule_html(conditions_text(rules.schema, rule.conditions))},
                       {"decision", isolated(rules.schema.decision.values[rule.decision])},
                       {"weight", stated_weight(rule)},
                       {"counts", counts_text(rule.coverage)}});
  }
  return render_rows("fragment.html", 1, [&](std::size_t) { return view; });
}

}  // namespace aq
