#include "aq/core/error.hpp"
#include "aq/core/format.hpp"
#include "aq/rules/rule_file.hpp"
#include "aq/rules/rule_text.hpp"
#include "rules/files/commentary.hpp"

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

std::string calibration_lines(const RuleSet& rules) {
  const auto line = [](std::string_view match, const Correction& correction) {
    if (correction == Correction{}) return std::string();
    std::string text = aq::format("calibration {}", match);
    for (const auto& [name, field] : correction_fields) {
      text += aq::format(" {} {}", name, correction.*field);
    }
    return text + "\n";
  };
  const auto& [complete, partial, unmatched] = rules.calibration;
  return line("complete", complete) + line("partial", partial) +
         class_figures_line("calibration default", rules.schema.decision, unmatched, 0);
}

std::string usual_line(const Usual& usual) {
  std::string text = "usual " + name_text(usual.attribute);
  if (usual.range) {
    text += aq::format(" {} to {}", shortest_decimal(usual.range->first),
                       shortest_decimal(usual.range->second));
  }
  if (!usual.range || usual.missing > 0) text += aq::format(" missing {}", usual.missing);
  return text + "\n";
}

std::string header(const RuleSet& rules) {
  const Schema& schema = rules.schema;
  std::string text = decision_line(rules);
  if (rules.target) text += "target " + name_text(schema.decision.values[*rules.target]) + "\n";
  // A threshold must not change sides when a recount makes the other class the rarer.
  if (const auto positive = rules.threshold ? positive_class(rules) : rules.positive) {
    text += "positive " + name_text(schema.decision.values[*positive]) + "\n";
  }
  const std::vector<bool> used = used_attributes(rules);
  std::vector<std::string> percents;
  for (std::size_t i = 0; i < used.size(); ++i) {
    if (!used[i]) continue;
    const Attribute& attribute = schema.attributes[i];
    text += attribute_line(attribute);
    if (attribute.first_year != usual_first_year) {
      text += aq::format("years {} from {}\n", name_text(attribute.name), attribute.first_year);
    }
    if (attribute.scale.percent == 0) continue;
    percents.push_back(
        aq::format("{} up to {}", name_text(attribute.name), attribute.scale.percent));
  }
  if (!percents.empty()) text += "percent " + joined(percents, ", ") + "\n";
  for (const Usual& usual : rules.usual) text += usual_line(usual);
  text += cell_lines(schema);
  if (rules.exact_cover) text += "cover exact\n";
  text += "voting " + voting_text(rules.voting) + "\n";
  if (rules.point_worth) text += aq::format("point-worth {}\n", *rules.point_worth);
  text += class_figures_line("base", schema.decision, rules.bases, 0);
  text += class_figures_line("cost", schema.decision, rules.costs, 1);
  if (rules.threshold) text += aq::format("threshold {}\n", *rules.threshold);
  return text + calibration_lines(rules);
}

std::string rule_line(const RuleSet& rules, std::size_t index) {
  const Rule& rule = rules.rules[index];
  std::string text =
      aq::format("{}: {}  [{} of {}]", rules.label(index), rule_text(rules.schema, rule),
                 rule.coverage.right, rule.coverage.matched);
  if (rule.decided)
    text += aq::format(" first {} of {}", rule.decided->right, rule.decided->matched);
  if (rule.weight) text += aq::format(" weight {}", *rule.weight);
  if (rule.specificity) text += aq::format(" specificity {}", *rule.specificity);
  return text;
}

void append_rule_lines(std::string& text, const RuleSet& rules, const RuleComments& comments) {
  const Commentary commentary(rules);
  text += "\n" + commentary.legend();
  for (std::size_t i = 0; i < rules.rules.size(); ++i) {
    text += rule_line(rules, i);
    text += "  # ";
    text += commentary.on_rule(rules.rules[i]);
    if (!comments.held_out.empty())
      text += commentary.held_out(rules.rules[i], comments.held_out[i]);
    text += '\n';
  }
  text += commentary.table_of_totals();
}

}  // namespace

void check_rule_file_size(std::string_view text) {
  if (text.size() <= largest_rule_file) return;
  throw DataError(
      aq::format("these rules would take {} MB, and a rule file may have {}: leave out "
                 "columns of long texts with --ignore, or try --mode compact",
                 text.size() >> 20U, largest_rule_file >> 20U));
}

std::string rule_file_text(const RuleSet& rules, const RuleComments& comments) {
  std::string text = aq::format("{}{}\n", rule_file_signature,
                                rules.has_version_1_votes ? "1" : rule_file_version);
  for (const std::string& remark : comments.remarks) text += "# " + printable(remark) + "\n";
  text += header(rules);
  const std::string last_line = "OTHERWISE " + decision_text(rules.schema, rules.otherwise) + "\n";
  // The header has every name, and the figures that come from options.
  parse_rules(text + last_line, "the rule file cannot be written, as it would not be read back");
  append_rule_lines(text, rules, comments);
  text += last_line;
  check_rule_file_size(text);
  return text;
}

}  // namespace aq
