#include "aq/report/rules_page.hpp"

#include <algorithm>

#include "aq/core/format.hpp"
#include "aq/rules/rule_text.hpp"
#include "report/html/views.hpp"
#include "report/phrases.hpp"

namespace aq {
namespace {

std::string_view claim_about(RowOrigin origin) {
  if (origin == RowOrigin::training)
    return "These figures are on training rows, so they flatter the rules.";
  return origin == RowOrigin::unseen ? "These figures are on new rows."
                                     : "These figures may include training rows.";
}

/// `counts_fit`: whether the table gives back the counts in the rule file.
std::string_view grounds_for(RowOrigin origin, bool counts_fit) {
  if (origin == RowOrigin::unknown) {
    return "The table does not give back the counts in the rule file, but any rows that the rules "
           "were learnt from flatter them. If it has none, say so with --rows new.";
  }
  if (origin == RowOrigin::training) {
    return counts_fit ? "The table gives back the counts in the rule file." : "";
  }
  return counts_fit ? "So says --rows new, yet the table gives back the counts in the rule file."
                    : "So says --rows new.";
}

void add_audit_tiles(View& page, const RuleSet& rules, const Audit& audit, RowOrigin origin) {
  const Scorecard& scores = audit.scorecard;
  const double right = scores.tested() - scores.errors();
  const auto [low, high] = interval_of(right, scores.tested()).value();
  add_ranking_tiles(page, scores);
  // An interval speaks of rows to come, which training rows say nothing of.
  page.add("tiles",
           tile("Accuracy", percent(1 - scores.error_rate()),
                origin == RowOrigin::unseen ? "95% interval " + percent_range(low, high)
                                            : aq::format("{} of {} rows", amount_text(right),
                                                         amount_text(scores.tested()))));
  page.add("tiles", tile("Majority baseline accuracy", percent(1 - scores.majority_error_rate()),
                         "always " + isolated(audit.classes[scores.majority_class()])));
  page.add("tiles", tile("Balanced accuracy", percent(scores.balanced_accuracy()),
                         "mean recall of the classes"));
  page.add("tiles", tile("Rules", std::to_string(rules.rules.size()),
                         "with " + counted(rules.condition_count(), "condition")));
  // An additive model decides a row in the same way whether or not a rule matches it.
  if (rules.voting.scheme == Scheme::odds) return;
  const auto [complete, partial, by_default] = audit.matches;
  page.add("tiles", tile("Rows matched", percent(rate(complete, scores.tested())),
                         aq::format("{} more in part, {} by default", partial, by_default)));
}

void add_importance(View& page, const RuleSet& rules, const Audit& audit) {
  const bool by_auc = audit.importance_by == Figure::auc;
  page.set("loss_name", by_auc ? "AUC lost" : "Log loss gained");
  page.set("loss_meaning", by_auc ? "How far the AUC falls" : "How far the log loss rises");
  for (const auto& [attribute, rule_count, loss] : audit.attributes) {
    const double largest = audit.attributes.front().loss.value_or(0);
    page.add(
        "attributes",
        View{{"name", rules.schema.attributes[attribute].name}}
            .add("bars", bar(loss, largest, loss ? aq::format("{:.4f}", *loss) : "not measured"))
            .add("bars", bar(rule_count, static_cast<double>(rules.rules.size()),
                             std::to_string(rule_count))));
  }
}

}  // namespace

std::string rules_page(const RuleSet& rules, const Audit& audit, const AuditSource& source) {
  const bool counts_fit = is_training_table(rules, audit);
  const RowOrigin other = source.training ? RowOrigin::unseen : RowOrigin::unknown;
  const RowOrigin origin = source.training.value_or(counts_fit) ? RowOrigin::training : other;
  const auto rows = static_cast<std::size_t>(audit.scorecard.tested());
  View page{{"title", "Rules for " + rules.schema.decision.name},
            {"subtitle", "Rules from " + isolated(file_title(source.rule_file)) + " on " +
                             counted(rows, "row") + " of " + isolated(file_title(source.table)) +
                             "; voting " + voting_text(rules.voting)},
            {"claim", claim_about(origin)},
            {"grounds", grounds_for(origin, counts_fit)},
            {"caution", flag(origin != RowOrigin::unseen || counts_fit)}};
  if (!audit.totals.empty()) page.add("card", card_view(rules, audit, claim_about(origin)));
  add_audit_tiles(page, rules, audit, origin);
  if (!audit.effects.attributes.empty()) {
    page.add(rules.rules.size() > rules_at_a_time ? "leading_effects" : "effects",
             effects_view(rules, audit));
  }
  RuleList list = rule_list(rules, audit, origin, source.id_name);
  page.add("list", std::move(list.view));
  page.add("scorecard", scorecard_view(audit.scorecard, audit.classes));
  add_importance(page, rules, audit);
  return render_page("rules.html", page, list.markup);
}

}  // namespace aq
