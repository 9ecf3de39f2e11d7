#include "aq/report/rules_page.hpp"

#include <algorithm>

#include "aq/core/format.hpp"
#include "aq/rules/coverage.hpp"
#include "aq/rules/rule_text.hpp"
#include "report/html/html.hpp"

namespace aq {
namespace {

class RulesPage {
 public:
  RulesPage(const RuleSet& rules, const Audit& audit, const AuditSource& source)
      : rules_(rules),
        audit_(audit),
        source_(source),
        scores_(audit.scorecard),
        training_(source.training.value_or(is_training_table(rules, audit))),
        weighted_(std::ranges::any_of(rules.rules,
                                      [](const Rule& rule) { return rule.weight.has_value(); })) {
    for (const RuleAudit& rule : audit.rules) {
      widest_coverage_ = std::max(widest_coverage_, static_cast<double>(rule.coverage.matched));
    }
  }

  std::string render() const {
    const bool has_examples = std::ranges::any_of(audit_.rules, [](const RuleAudit& rule) {
      return !rule.right.empty() || !rule.wrong.empty();
    });
    View page{
        {"title", "Rules for " + rules_.schema.decision.name},
        {"subtitle", aq::format("Rules from {} on {} of {}; voting {}",
                                file_title(source_.rule_file), counted(scores_.tested(), "row"),
                                file_title(source_.table), voting_text(rules_.voting))},
        {"training", training_ ? "yes" : ""},
        {"grounds", grounds()},
        {"has_examples", has_examples ? "yes" : ""},
        {"weighted", weighted_ ? "yes" : ""},
        {"ordered", rules_.voting.scheme == Scheme::first ? "yes" : ""},
        {"bases", by_class(rules_.bases)},
        {"costs", by_class(rules_.costs)},
        {"otherwise", audit_.classes[rules_.otherwise]}};
    add_tiles(page);
    for (Code code = 0; code < rules_.schema.decision.values.size(); ++code) {
      page.add("decisions", {{"code", std::to_string(code)}, {"name", audit_.classes[code]}});
    }
    page.add("scorecard", scorecard_view(scores_, audit_.classes));
    add_attributes(page);
    const auto view_of = [this](std::size_t rule) { return rule_view(rule); };
    return render_page("rules.html", page, render_rows("rule.html", rules_.rules.size(), view_of));
  }

 private:
  std::string grounds() const {
    if (source_.training) return "";
    if (training_) return "The table gives back the counts in the rule file.";
    return "The table does not give back the counts in the rule file. If it includes training "
           "rows all the same, the figures flatter the rules.";
  }

  /// "0.85 for good, 0 for bad".
  std::string by_class(const std::vector<double>& numbers) const {
    std::vector<std::string> parts(numbers.size());
    for (std::size_t i = 0; i < parts.size(); ++i) {
      parts[i] = aq::format("{:g} for {}", numbers[i], audit_.classes[i]);
    }
    return joined(parts, ", ");
  }

  void add_tiles(View& page) const {
    const double accuracy = 1 - scores_.error_rate();
    const auto [low, high] = wilson_interval(accuracy, static_cast<double>(scores_.tested()));
    page.add("tiles",
             tile("Accuracy", percent(accuracy), "95% interval " + percent_range(low, high)));
    page.add("tiles", tile("Majority baseline", percent(1 - scores_.majority_error_rate()),
                           "always " + audit_.classes[scores_.majority_class()]));
    page.add("tiles", tile("Balanced accuracy", percent(scores_.balanced_accuracy()),
                           "mean recall of the classes"));
    page.add("tiles", tile("Rules", std::to_string(rules_.rules.size()),
                           "with " + counted(rules_.condition_count(), "condition")));
    const auto [complete, partial, by_default] = audit_.matches;
    page.add("tiles", tile("Rows matched", percent(rate(complete, scores_.tested())),
                           aq::format("{} more in part, {} by default", partial, by_default)));
  }

  View rule_view(std::size_t index) const {
    const Rule& rule = rules_.rules[index];
    const Coverage& coverage = audit_.rules[index].coverage;
    const Rate precision = rate(coverage.right, coverage.matched);
    const double class_share = *rate(scores_.classes()[rule.decision].actual, scores_.tested());
    const Reliability trust = precision ? reliability(coverage, class_share) : Reliability{};
    View view{
        {"label", rules_.label(index)},
        {"place", std::to_string(index)},
        {"length", std::to_string(rule.conditions.size())},
        {"code", std::to_string(rule.decision)},
        {"decision", audit_.classes[rule.decision]},
        {"style", colour_style(rule.decision)},
        {"lift", precision && class_share > 0 ? aq::format("{:.2f}", trust.lift) : "–"},
        {"weight", rule.weight ? shortest_decimal(*rule.weight) : "–"},
        {"weighted", weighted_ ? "yes" : ""},
        {"training", training_ ? "yes" : ""},
        {"trained", percent(rate(rule.coverage.right, rule.coverage.matched))},
        {"trained_counts", aq::format("{} of {}", rule.coverage.right, rule.coverage.matched)}};
    for (const Condition& condition : rule.conditions) {
      view.add("conditions",
               {{"text", condition_text(rules_.schema.attributes[condition.attribute], condition)},
                {"joint", &condition == rule.conditions.data() ? "" : "yes"}});
    }
    if (rule.conditions.empty()) view.add("conditions", {{"text", "TRUE"}});
    view.add("bars", bar(coverage.matched, widest_coverage_, std::to_string(coverage.matched),
                         percent(rate(coverage.matched, scores_.tested()))));
    view.add("bars", bar(precision, 1, percent(precision),
                         precision ? percent_range(trust.low, trust.high) : ""));
    add_examples(view, rule, audit_.rules[index]);
    return view;
  }

  void add_examples(View& view, const Rule& rule, const RuleAudit& audit) const {
    if (audit.right.empty() && audit.wrong.empty()) return;
    View examples;
    examples.add("headings", text_item(source_.id_name));
    for (const Condition& condition : rule.conditions) {
      examples.add("headings", text_item(rules_.schema.attributes[condition.attribute].name));
    }
    examples.add("headings", text_item(rules_.schema.decision.name));
    for (const auto* rows : {&audit.right, &audit.wrong}) {
      for (const ExampleRow& example : *rows) {
        View row{{"outcome", rows == &audit.right ? "right" : "wrong"}};
        row.add("cells", text_item(example.id));
        for (const std::string& cell : example.cells) row.add("cells", text_item(cell));
        row.add("cells", text_item(example.actual));
        examples.add("rows", std::move(row));
      }
    }
    view.add("examples", std::move(examples));
  }

  void add_attributes(View& page) const {
    for (const auto& [attribute, rules, lost] : audit_.attributes) {
      const double most_lost = audit_.attributes.front().accuracy_lost.value_or(0);
      page.add(
          "attributes",
          View{{"name", rules_.schema.attributes[attribute].name}}
              .add("bars", bar(lost, most_lost,
                               lost ? aq::format("{:.1f} points", 100 * *lost) : "not measured"))
              .add("bars",
                   bar(rules, static_cast<double>(rules_.rules.size()), std::to_string(rules))));
    }
  }

  const RuleSet& rules_;
  const Audit& audit_;
  const AuditSource& source_;
  const Scorecard& scores_;
  const bool training_;
  const bool weighted_;
  double widest_coverage_ = 0;
};

}  // namespace

std::string rules_page(const RuleSet& rules, const Audit& audit, const AuditSource& source) {
  return RulesPage(rules, audit, source).render();
}

}  // namespace aq
