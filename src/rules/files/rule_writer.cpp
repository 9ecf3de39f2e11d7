#include <algorithm>
#include <cmath>

#include "aq/core/format.hpp"
#include "aq/core/parallel.hpp"
#include "aq/rules/confidence.hpp"
#include "aq/rules/coverage.hpp"
#include "aq/rules/rule_file.hpp"
#include "aq/rules/rule_text.hpp"

namespace aq {
namespace {

std::string names_text(const std::vector<std::string>& names) {
  std::string text;
  for (const std::string& name : names) text += (text.empty() ? " " : ", ") + name_text(name);
  return text;
}

std::string decision_line(const RuleSet& rules) {
  const Attribute& decision = rules.schema.decision;
  std::string text = "decision " + name_text(decision.name) + ":";
  for (Code code = 0; code < decision.values.size(); ++code) {
    text += aq::format("{} {} ({})", code == 0 ? "" : ",", name_text(decision.values[code]),
                       rules.class_sizes[code]);
  }
  return text + "\n";
}

std::string attribute_line(const Attribute& attribute) {
  std::string text = "attribute " + name_text(attribute.name) + ":";
  if (attribute.is_numeric()) {
    text += attribute.type == Type::date ? " date" : " number";
    if (!attribute.values.empty()) text += ",";
  }
  return text + names_text(attribute.values) + "\n";
}

/// `cost sick = 10`, for the classes whose figure is not the `usual` one.
std::string class_figures_line(std::string_view keyword, const Attribute& decision,
                               const std::vector<double>& figures, double usual) {
  std::vector<std::string> stated;
  for (Code code = 0; code < figures.size(); ++code) {
    if (figures[code] == usual) continue;
    stated.push_back(aq::format("{} = {}", name_text(decision.values[code]), figures[code]));
  }
  return stated.empty() ? "" : aq::format("{} {}\n", keyword, joined(stated, ", "));
}

/// How cells are read, where that is not the default.
std::string cell_lines(const Schema& schema) {
  std::string text;
  if (schema.missing != Missing::plain) {
    text += aq::format("missing {}\n", missing_names[static_cast<std::size_t>(schema.missing)]);
  }
  if (!schema.missing_marks.empty()) {
    text += "missing-marks" + names_text(schema.missing_marks) + "\n";
  }
  const auto& [letter_case, decimal, date_format] = schema.notation;
  if (letter_case != LetterCase::automatic) {
    text += aq::format("case {}\n", letter_case_names[static_cast<std::size_t>(letter_case)]);
  }
  if (decimal) text += *decimal == ',' ? "decimal comma\n" : "decimal point\n";
  if (!date_format.empty()) text += "date-format " + name_text(date_format) + "\n";
  return text;
}

std::string header(const RuleSet& rules) {
  const Schema& schema = rules.schema;
  std::string text = decision_line(rules);
  const std::vector<bool> used = used_attributes(rules);
  std::vector<std::string> percents;
  for (std::size_t i = 0; i < used.size(); ++i) {
    if (!used[i]) continue;
    const Attribute& attribute = schema.attributes[i];
    text += attribute_line(attribute);
    if (attribute.scale.percent == 0) continue;
    percents.push_back(
        aq::format("{} up to {}", name_text(attribute.name), attribute.scale.percent));
  }
  if (!percents.empty()) text += "percent " + joined(percents, ", ") + "\n";
  text += cell_lines(schema);
  text += "voting " + voting_text(rules.voting) + "\n";
  text += class_figures_line("base", schema.decision, rules.bases, 0);
  text += class_figures_line("cost", schema.decision, rules.costs, 1);
  if (rules.calibration != Calibration{}) {
    text += "calibration";
    for (const auto& [name, field] : calibration_fields) {
      text += aq::format(" {} {}", name, rules.calibration.complete.*field);
    }
    text += "\n";
  }
  return text;
}

/// 100% and 0% are kept for what is exactly that.
std::string percent(double share) {
  const double shown = share > 1e-9 && share < 1 - 1e-9 ? std::clamp(share, 0.01, 0.99) : share;
  return std::to_string(std::lround(100 * shown));
}

std::string rule_line(const RuleSet& rules, std::size_t index, double class_share) {
  const Rule& rule = rules.rules[index];
  std::string text =
      aq::format("{}: {}  [{} of {}]", rules.label(index), rule_text(rules.schema, rule),
                 rule.coverage.right, rule.coverage.matched);
  if (rule.weight) text += aq::format(" weight {}", *rule.weight);
  if (rule.specificity) text += aq::format(" specificity {}", *rule.specificity);
  if (rule.coverage.matched == 0) return text + "  # no rows";
  const Reliability figures = reliability(rule.coverage, class_share);
  text += aq::format("  # {}% ({}-{}%)", percent(figures.precision), percent(figures.low),
                     percent(figures.high));
  if (class_share > 0) text += aq::format(", lift {:.1f}", figures.lift);
  return text;
}

std::string held_out_text(const Coverage& coverage) {
  if (coverage.matched == 0) return ", held out 0 of 0";
  return aq::format(", held out {} of {} ({}%)", coverage.right, coverage.matched,
                    percent(reliability(coverage, 1).precision));
}

void append_rule_lines(std::string& text, const RuleSet& rules, const RuleComments& comments) {
  constexpr std::size_t run = 64;
  const std::size_t count = rules.rules.size();
  const std::vector<double> shares = class_shares(rules);
  std::vector<std::string> runs(count / run + 1);
  parallel_for_runs(count, run, count > 500, [&](std::size_t first, std::size_t end) {
    std::string lines;
    for (std::size_t i = first; i < end; ++i) {
      lines += rule_line(rules, i, shares[rules.rules[i].decision]);
      if (!comments.held_out.empty()) lines += held_out_text(comments.held_out[i]);
      lines += '\n';
    }
    runs[first / run] = std::move(lines);
  });
  // Growing by steps would touch twice the memory.
  std::size_t bytes = text.size() + 256;
  for (const std::string& lines : runs) bytes += lines.size();
  text.reserve(bytes);
  for (const std::string& lines : runs) text += lines;
}

}  // namespace

std::string rule_file_text(const RuleSet& rules, const RuleComments& comments) {
  std::string text = aq::format("{}{}\n", rule_file_signature, rule_file_version);
  for (const std::string& remark : comments.remarks) text += "# " + printable(remark) + "\n";
  text += header(rules);
  text +=
      "\n# [right of matched] training rows, then precision (95% interval) and lift over the "
      "class's share\n";
  append_rule_lines(text, rules, comments);
  text += "OTHERWISE " + decision_text(rules.schema, rules.otherwise) + "\n";
  return text;
}

}  // namespace aq
