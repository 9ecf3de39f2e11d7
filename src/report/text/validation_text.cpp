#include <algorithm>

#include "aq/core/format.hpp"
#include "aq/core/order.hpp"
#include "aq/report/text_table.hpp"
#include "aq/report/validation_report.hpp"
#include "aq/validate/runs.hpp"
#include "report/phrases.hpp"

namespace aq {
namespace {

constexpr std::size_t most_classes_listed = 50;
constexpr std::size_t most_confusions_listed = 15;

using Names = std::vector<std::string>;

std::string rate_text(Rate value) { return value ? aq::format("{:.4f}", *value) : "-"; }

std::string interval_text(double part, double whole, double redundancy) {
  const auto interval = interval_of(part, whole, redundancy);
  if (!interval) return "";
  return aq::format("{} of {}; 95% interval {:.4f} to {:.4f}", amount_text(part),
                    amount_text(whole), interval->first, interval->second);
}

std::string figure_line(std::string_view title, const std::string& value,
                        const std::string& remark = "") {
  return aq::format("{:<19}{}{}\n", title, value, remark.empty() ? "" : "  (" + remark + ")");
}

std::string figures(const Validation& validation) {
  const FoldSummary summary = summarise(validation.folds);
  const Scorecard& scores = validation.scorecard;
  const Names& names = validation.decision.values;
  const auto line = [&](Figure figure, const std::string& remark = "") {
    return figure_line(name_of(figure).title, rate_text(scores.figure(figure)), remark);
  };
  std::string spread = interval_text(summary.errors, summary.tested, summary.redundancy);
  if (summary.repeat_deviation) {
    spread += aq::format("; standard deviation of repeats {:.4f}", *summary.repeat_deviation);
  }
  std::string text = line(Figure::error_rate, spread);
  text +=
      figure_line("Majority baseline", rate_text(scores.majority_error_rate()),
                  "the error rate of always predicting " + cited(names[scores.majority_class()]));
  text += line(Figure::balanced_accuracy);
  const bool is_binary = names.size() == 2 && scores.positive();
  text += line(Figure::auc, !scores.figure(Figure::auc) ? why_undefined(scores, Figure::auc)
                            : is_binary                 ? ""
                                                        : "mean of each class against the rest");
  text += line(Figure::average_precision,
               is_binary ? "of " + cited(names[scores.positive().value()]) : "");
  text += line(Figure::log_loss) + line(Figure::brier) + line(Figure::calibration_error);
  if (const std::string size = size_phrase(summary); !size.empty()) {
    text += figure_line("Model size", size,
                        summary.folds > 1 ? aq::format("mean of {} fits", summary.folds) : "");
  }
  if (const std::optional<Code> positive = scores.positive()) {
    const ClassScore& score = scores.classes()[*positive];
    text += "\n" + figure_line("Positive class", printable(names[*positive]));
    text += line(Figure::recall, interval_text(score.right, score.actual, summary.redundancy));
    text +=
        line(Figure::precision, interval_text(score.right, score.predicted, summary.redundancy));
  }
  const std::string remark = one_class_remark(validation);
  return remark.empty() ? text : aq::format("{}\nNote: {}.\n", text, remark);
}

std::string threshold_table(const Validation& validation) {
  if (validation.thresholds.empty()) return "";
  TextRows rows = {{"Threshold", "Flagged", "Recall", "Precision", "Lift"}};
  for (const OperatingPoint& point : validation.thresholds) {
    rows.push_back({rate_text(point.threshold), rate_text(point.flagged), rate_text(point.recall),
                    rate_text(point.precision), aq::format("{:.2f}", point.lift)});
  }
  return aq::format("\nFlagging the rows whose probability of {} reaches a threshold\n{}",
                    cited(validation.decision.values[validation.scorecard.positive().value()]),
                    text_table(rows, "r"));
}

std::string confusion_matrix(const Scorecard& scores, const Names& names) {
  const MatrixHeadings headings = matrix_headings(names);
  TextRows rows = {{""}};
  for (Code actual = 0; actual < names.size(); ++actual) {
    rows.front().push_back(headings.columns[actual]);
    rows.push_back({headings.rows[actual]});
    for (Code predicted = 0; predicted < names.size(); ++predicted) {
      rows.back().push_back(amount_text(scores.count(actual, predicted)));
    }
  }
  return "\nConfusion matrix (rows are actual classes, columns predicted)\n" +
         text_table(rows, "lr");
}

std::string commonest_confusions(const Scorecard& scores, const Names& names) {
  const std::vector<Confusion> confusions = scores.confusions();
  if (confusions.empty()) return "";
  const std::size_t listed = std::min(confusions.size(), most_confusions_listed);
  TextRows rows = {{"Actual", "Predicted", "Rows"}};
  for (const Confusion& cell : std::span(confusions).first(listed)) {
    rows.push_back({names[cell.actual], names[cell.predicted], amount_text(cell.rows)});
  }
  return aq::format("\nConfusion matrix: the largest {} of {} (--format json has all)\n{}", listed,
                    counted(confusions.size(), "confusion"), text_table(rows, "llr"));
}

std::string class_table(const Scorecard& scores, const Names& names) {
  std::string heading = "\n";
  RowList classes = first_rows(names.size());
  if (classes.size() > most_classes_listed) {
    sort_descending(classes, [&](Code decision) {
      return scores.classes()[decision].actual - scores.classes()[decision].right;
    });
    classes.resize(most_classes_listed);
    heading += aq::format("The {} classes with most errors (--format json has all {})\n",
                          classes.size(), names.size());
  }
  TextRows rows = {{"Class", "Tested", "Recall", "Precision"}};
  for (const Code decision : classes) {
    const ClassScore& score = scores.classes()[decision];
    rows.push_back({names[decision], amount_text(score.actual), rate_text(score.recall()),
                    rate_text(score.precision())});
  }
  return heading + text_table(rows, "lr");
}

std::string table_text(const ValidatedTable& table, const std::string& label) {
  const Validation& validation = table.validation;
  const Names& names = validation.decision.values;
  return aq::format(
      "Table     {}: {}\nLearner   {}\nProtocol  {}\n\n{}{}{}{}", printable(table.name),
      shape_phrase(validation), printable(label), protocol_phrase(validation), figures(validation),
      names.size() <= most_classes_in_matrix ? confusion_matrix(validation.scorecard, names)
                                             : commonest_confusions(validation.scorecard, names),
      class_table(validation.scorecard, names), threshold_table(validation));
}

std::string overview(const std::vector<ValidatedTable>& tables) {
  TextRows rows = {{"Table", "Error rate", "Baseline", "AUC", "Model size"}};
  double sum = 0;
  for (const auto& [name, validation] : tables) {
    sum += validation.scorecard.error_rate();
    rows.push_back({name, rate_text(validation.scorecard.error_rate()),
                    rate_text(validation.scorecard.majority_error_rate()),
                    rate_text(validation.scorecard.figure(Figure::auc)),
                    size_phrase(summarise(validation.folds))});
  }
  rows.push_back({"Mean", rate_text(sum / static_cast<double>(tables.size()))});
  return text_table(rows, "lrrrl");
}

}  // namespace

std::string validation_text(const ValidationReport& report) {
  std::vector<std::string> parts;
  parts.reserve(report.tables.size());
  for (const ValidatedTable& table : report.tables) {
    parts.push_back(table_text(table, report.label));
  }
  if (parts.size() > 1) parts.push_back(overview(report.tables));
  return joined(parts, "\n\n");
}

std::vector<std::string> held_out_remarks(const Scorecard& scores) {
  if (scores.tested() == 0) return {};
  const auto text = [&](Figure figure) { return rate_text(scores.figure(figure)); };
  std::vector<std::string> lines = {
      aq::format("Held out: error rate {} ({}), majority baseline {:.4f}", text(Figure::error_rate),
                 interval_text(scores.errors(), scores.tested(), 1), scores.majority_error_rate()),
      aq::format("Held out: AUC {}, average precision {}, log loss {}, Brier score {}",
                 text(Figure::auc), text(Figure::average_precision), text(Figure::log_loss),
                 text(Figure::brier))};
  if (scores.positive()) {
    lines.push_back(aq::format("Held out: recall {} and precision {} of the positive class",
                               text(Figure::recall), text(Figure::precision)));
  }
  if (scores.sole_prediction()) {
    lines.emplace_back("Held out: only one class was ever predicted; --recall moves the threshold");
  }
  return lines;
}

std::string validation_csv(const ValidationReport& report) {
  std::string text = fold_csv_header();
  for (const ValidatedTable& table : report.tables) {
    text += fold_csv_rows(table.name, report.label, table.validation.folds);
  }
  return text;
}

}  // namespace aq
