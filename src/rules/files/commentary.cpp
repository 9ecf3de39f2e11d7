#include "rules/files/commentary.hpp"

#include <algorithm>
#include <cmath>

#include "aq/core/format.hpp"
#include "aq/rules/coverage.hpp"
#include "aq/rules/probability.hpp"
#include "aq/rules/risk.hpp"
#include "aq/rules/rule_text.hpp"

namespace aq {
namespace {

/// 100 and 0 are kept for what is exactly that.
long whole_percent(double share) {
  return std::lround(100 *
                     (share > 1e-9 && share < 1 - 1e-9 ? std::clamp(share, 0.01, 0.99) : share));
}

/// With as many decimals as show two digits of a small risk, or of the distance from certainty.
std::string risk_percent(double risk) {
  const double margin = 100 * std::min(risk, 1 - risk);
  const int decimals = margin > 0 ? 1 - static_cast<int>(std::floor(std::log10(margin))) : 0;
  return aq::format("{:.{}f}%", 100 * risk, std::clamp(decimals, 1, 4));
}

}  // namespace

Commentary::Commentary(const RuleSet& rules) : rules_(rules), shares_(class_shares(rules)) {
  if (is_risk_model(rules) && !rules.exact_cover) positive_ = positive_class(rules);
  if (positive_) positive_name_ = name_text(rules.schema.decision.values[*positive_]);
}

std::string Commentary::legend() const {
  if (rules_.exact_cover) {
    return "# [right of matched] training rows, which the rules were made to fit; then the share "
           "of "
           "the class covered\n";
  }
  if (!positive_) {
    return "# [right of matched] training rows, then precision (95% interval) and lift over the "
           "class's share\n";
  }
  const std::string risk = decision_text(rules_.schema, *positive_);
  std::string text =
      rules_.point_worth
          ? aq::format("# Add up the points of the rules that match, and look up the risk of {}.\n",
                       risk)
          : aq::format(
                "# The risk of {} starts at {}, and each rule that matches multiplies its "
                "odds.\n",
                risk, risk_percent(unmatched_probabilities(rules_)[*positive_]));
  if (rules_.training_rows() == 0) return text;
  return text + aq::format("# [right of matched] training rows; {} of them all are {}\n",
                           risk_percent(shares_[*positive_]), positive_name_);
}

std::string Commentary::on_risk(const Rule& rule) const {
  const double ratio = odds_ratio(rules_, rule);
  const double points = points_of(rules_, rule);
  const std::string_view way = ratio > 1 ? "raises" : ratio < 1 ? "lowers" : "keeps";
  std::string text = rules_.point_worth
                         ? aq::format("{:+} {}", points, std::abs(points) == 1 ? "point" : "points")
                         : aq::format("{} the risk: odds x {:.3g}", way, ratio);
  if (const std::optional<double> risk = risk_among(rules_, rule)) {
    text += aq::format("; {} of its rows are {}", risk_percent(*risk), positive_name_);
  }
  return text;
}

std::string Commentary::on_rule(const Rule& rule) const {
  if (positive_) return on_risk(rule);
  if (rule.coverage.matched == 0) return "no rows";
  if (rules_.exact_cover) {
    const std::size_t size = rules_.class_sizes[rule.decision];
    if (size < std::max<std::size_t>(rule.coverage.right, 1)) return "class size unknown";
    const double share = static_cast<double>(rule.coverage.right) / static_cast<double>(size);
    if (share > 0 && share < 0.01) return "covers under 1%";
    return aq::format("covers {}%", whole_percent(share));
  }
  const Coverage coverage = rule.decided.value_or(rule.coverage);
  if (coverage.matched == 0) return "earlier rules take all its rows";
  const double share = shares_[rule.decision];
  const Reliability figures = reliability(coverage, share);
  const std::string text = aq::format("{}% ({}-{}%)", whole_percent(figures.precision),
                                      whole_percent(figures.low), whole_percent(figures.high));
  return share > 0 ? aq::format("{}, lift {:.1f}", text, figures.lift) : text;
}

std::string Commentary::held_out(const Rule& rule, const Coverage& coverage) const {
  std::string text = aq::format(", held out {} of {}", coverage.right, coverage.matched);
  if (coverage.matched == 0) return text;
  const double precision = reliability(coverage, 1).precision;
  return positive_ == rule.decision ? aq::format("{} ({})", text, risk_percent(precision))
                                    : aq::format("{} ({}%)", text, whole_percent(precision));
}

std::string Commentary::table_of_totals() const {
  if (!positive_) return {};
  std::string text;
  for (const auto& [total, risk, decision] : risk_table(rules_)) {
    text += aq::format("# {:>5}  {:>8}  {}\n", total, risk_percent(risk),
                       name_text(rules_.schema.decision.values[decision]));
  }
  return text.empty() ? text : "\n# Total      Risk  Predicted\n" + text;
}

}  // namespace aq
