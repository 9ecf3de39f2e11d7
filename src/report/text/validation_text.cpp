#include <algorithm>

#include "aq/core/format.hpp"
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

std::string figures(const Validation& validation) {
  const FoldSummary summary = summarise(validation.folds);
  const Scorecard& scores = validation.scorecard;
  std::string text =
      aq::format("Error rate         {:.4f}  ({} of {}; 95% interval {:.4f} to {:.4f}",
                 summary.error_rate, summary.errors, summary.tested, summary.low, summary.high);
  if (summary.repeat_deviation) {
    text += aq::format("; standard deviation of repeats {:.4f}", *summary.repeat_deviation);
  }
  text += aq::format(
      ")\nMajority baseline  {:.4f}  (the error rate of always predicting {})\n"
      "Balanced accuracy  {:.4f}\nCalibration error  {:.4f}\n",
      scores.majority_error_rate(), cited(validation.decision.values[scores.majority_class()]),
      scores.balanced_accuracy(), scores.calibration_error());
  const std::string size = size_phrase(summary);
  if (size.empty()) return text;
  return text +
         aq::format("Model size         {}{}\n", size,
                    summary.folds > 1 ? aq::format("  (mean of {} fits)", summary.folds) : "");
}

std::string confusion_matrix(const Scorecard& scores, const Names& names) {
  const MatrixHeadings headings = matrix_headings(names);
  TextRows rows = {{""}};
  for (Code actual = 0; actual < names.size(); ++actual) {
    rows.front().push_back(headings.columns[actual]);
    rows.push_back({headings.rows[actual]});
    for (Code predicted = 0; predicted < names.size(); ++predicted) {
      rows.back().push_back(std::to_string(scores.count(actual, predicted)));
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
    rows.push_back({names[cell.actual], names[cell.predicted], std::to_string(cell.rows)});
  }
  return aq::format("\nConfusion matrix: the largest {} of {} (--format json has all)\n{}", listed,
                    counted(confusions.size(), "confusion"), text_table(rows, "llr"));
}

std::string class_table(const Scorecard& scores, const Names& names) {
  std::string heading = "\n";
  RowList classes = first_rows(names.size());
  if (classes.size() > most_classes_listed) {
    std::ranges::stable_sort(classes, std::greater{}, [&](Code decision) {
      return scores.classes()[decision].actual - scores.classes()[decision].right;
    });
    classes.resize(most_classes_listed);
    heading += aq::format("The {} classes with most errors (--format json has all {})\n",
                          classes.size(), names.size());
  }
  TextRows rows = {{"Class", "Tested", "Recall", "Precision"}};
  for (const Code decision : classes) {
    const ClassScore& score = scores.classes()[decision];
    rows.push_back({names[decision], std::to_string(score.actual), rate_text(score.recall()),
                    rate_text(score.precision())});
  }
  return heading + text_table(rows, "lr");
}

std::string table_text(const ValidatedTable& table, const std::string& label) {
  const Validation& validation = table.validation;
  const Names& names = validation.decision.values;
  return aq::format(
      "Table     {}: {}\nLearner   {}\nProtocol  {}\n\n{}{}{}", printable(table.name),
      shape_phrase(validation), printable(label), protocol_phrase(validation), figures(validation),
      names.size() <= most_classes_in_matrix ? confusion_matrix(validation.scorecard, names)
                                             : commonest_confusions(validation.scorecard, names),
      class_table(validation.scorecard, names));
}

std::string overview(const std::vector<ValidatedTable>& tables) {
  TextRows rows = {{"Table", "Error rate", "Baseline", "Model size"}};
  double sum = 0;
  for (const auto& [name, validation] : tables) {
    sum += validation.scorecard.error_rate();
    rows.push_back({name, rate_text(validation.scorecard.error_rate()),
                    rate_text(validation.scorecard.majority_error_rate()),
                    size_phrase(summarise(validation.folds))});
  }
  rows.push_back({"Mean", rate_text(sum / static_cast<double>(tables.size()))});
  return text_table(rows, "lrrl");
}

}  // namespace

std::string validation_text(const ValidationReport& report) {
  std::vector<std::string> parts;
  for (const ValidatedTable& table : report.tables) {
    parts.push_back(table_text(table, report.label));
  }
  if (parts.size() > 1) parts.push_back(overview(report.tables));
  return joined(parts, "\n\n");
}

std::string validation_csv(const ValidationReport& report) {
  std::string text = fold_csv_header();
  for (const ValidatedTable& table : report.tables) {
    text += fold_csv_rows(table.name, report.label, table.validation.folds);
  }
  return text;
}

}  // namespace aq
