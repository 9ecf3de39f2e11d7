#include "aq/report/explain.hpp"

#include <algorithm>

#include "aq/classify/counterfactual.hpp"
#include "aq/core/format.hpp"
#include "aq/core/order.hpp"
#include "aq/report/text_table.hpp"
#include "aq/rules/rule_text.hpp"
#include "report/text/vote_arithmetic.hpp"

namespace aq {
namespace {

std::string cell_as_text(const Attribute& attribute, Cell cell) {
  if (cell.is_missing()) return "missing";
  if (cell.is_number()) return number_text(attribute, cell.number());
  return cell.value() == Cell::unseen ? "another value" : name_text(attribute.values[cell.value()]);
}

std::string cell_remark(Cell cell) {
  if (cell.is_missing()) return "(missing)";
  return cell == Cell::of_value(Cell::unseen) ? "(not among the rules' values)" : "";
}

/// The cells that the rules look at as they were typed, and the decision.
std::string typed_values(const CaseReader& reader, std::size_t row) {
  TextRows lines;
  const auto add = [&](std::size_t column, const std::string& remark) {
    lines.push_back({"", reader.names()[column], std::string(reader.text(row, column)), remark});
  };
  for (std::size_t attribute = 0; attribute < reader.cases().attribute_count(); ++attribute) {
    if (const auto column = reader.column_of(attribute)) {
      add(*column, cell_remark(reader.cases().at(attribute, row)));
    }
  }
  if (const auto column = reader.decision_column()) {
    add(*column, reader.actual()[row].is_missing() ? "(missing)" : "(actual)");
  }
  return text_table(lines, "l");
}

std::string threshold_text(const RuleSet& rules, const Tally& tally) {
  const std::optional<Code> positive = positive_class(rules);
  if (!rules.threshold || !positive) return {};
  return aq::format("The threshold decides: the probability of {} is {:.4g}, which is {} {}.\n",
                    decision_text(rules.schema, *positive), tally.probabilities[*positive],
                    tally.decision == *positive ? "at least" : "below", *rules.threshold);
}

std::string probabilities_text(const Attribute& decision, std::span<const double> probabilities) {
  constexpr std::size_t most_shown = 8;
  RowList order = first_rows(probabilities.size());
  sort_descending(order, [&](Code code) { return probabilities[code]; });
  std::vector<std::string> parts;
  for (const Code code : order) {
    parts.push_back(aq::format("{} {:.3f}", name_text(decision.values[code]), probabilities[code]));
  }
  return "Probabilities: " + first_few(parts, most_shown) + "\n";
}

std::string prediction_text(const Attribute& decision, const Prediction& prediction) {
  return aq::format("{} = {}, confidence {:.3f}", name_text(decision.name),
                    name_text(decision.values[prediction.decision]), prediction.confidence);
}

std::string change_text(const RuleClassifier& classifier, const Schema& coding, const Cases& cases,
                        std::size_t row) {
  const std::optional<Counterfactual> found = smallest_change(classifier, coding, cases, row);
  if (!found) return "No change of values was found that gives another class.\n";
  std::string text = aq::format("The smallest change{} that gives another class:\n",
                                found->is_fewest ? "" : " found");
  for (const auto& [index, to] : found->changes) {
    const Attribute& attribute = coding.attributes[index];
    text += aq::format("  {} from {} to {}\n", name_text(attribute.name),
                       cell_as_text(attribute, cases.at(index, row)), cell_as_text(attribute, to));
  }
  return text + "  gives " + prediction_text(classifier.decision(), found->outcome) + "\n";
}

}  // namespace

std::string explain_case(const RuleClassifier& classifier, const Schema& coding, const Cases& cases,
                         std::size_t row, const std::vector<std::string>& set_names) {
  const std::vector<Voter>& voters = classifier.voters();
  std::string text;
  for (std::size_t set = 0; set < voters.size(); ++set) {
    if (voters.size() > 1) {
      text += aq::format("Rule set {}{}\n", set + 1,
                         set < set_names.size() ? ", " + printable(set_names[set]) : "");
    }
    voters[set].tally(cases, row, row + 1, [&](std::size_t, const Tally& tally) {
      text += vote_arithmetic(voters[set], tally, cases, row) +
              threshold_text(voters[set].rules(), tally) + "\n";
    });
  }
  if (voters.size() > 1) {
    text +=
        "Each rule set has one vote, and a tie goes to the more confident. Their probabilities "
        "are averaged.\n";
  }
  const Verdicts verdict = classifier.judge(cases, row, row + 1, {.probabilities = true});
  const Attribute& decision = classifier.decision();
  return text + probabilities_text(decision, verdict.of(0)) +
         "Predicted: " + prediction_text(decision, verdict.predictions[0]) + "\n\n" +
         change_text(classifier, coding, cases, row);
}

std::string explain_row(const RuleClassifier& classifier, const CaseReader& reader, std::size_t row,
                        const std::vector<std::string>& set_names,
                        std::optional<std::size_t> id_column) {
  std::string title = aq::format("Row {}", reader.rows_before() + row + 1);
  if (id_column) {
    title += aq::format(", {} = {}", name_text(reader.names()[*id_column]),
                        name_text(reader.text(row, *id_column)));
  }
  return aq::format("{}\n{}\n{}", title, typed_values(reader, row),
                    explain_case(classifier, reader.schema(), reader.cases(), row, set_names));
}

}  // namespace aq
