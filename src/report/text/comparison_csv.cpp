#include <array>

#include "aq/core/format.hpp"
#include "aq/report/comparison_report.hpp"
#include "aq/table/csv_writer.hpp"

namespace aq {
namespace {

std::string number_cell(std::optional<double> number) {
  return number ? shortest_decimal(*number) : "";
}

std::string summary_csv(const Comparison& comparison) {
  std::string text =
      "table,label,folds,test_rows,errors,error_rate,low,high,rules,conditions,prototypes,"
      "mean,deviation\n";
  for (const TableComparison& table : comparison.tables) {
    const FoldSummary& summary = table.summaries.front();
    append_csv_cell(text, table.table);
    text += ',';
    append_csv_cell(text, comparison.runs.front());
    text += aq::format(",{},{},{},{},{},{},{},{},{},{},{}\n", summary.folds, summary.tested,
                       summary.errors, summary.error_rate, summary.low, summary.high, summary.rules,
                       summary.conditions, summary.prototypes, table.figures.front().mean,
                       number_cell(table.figures.front().deviation));
  }
  return text;
}

}  // namespace

std::string comparison_csv(const Comparison& comparison) {
  if (comparison.runs.size() == 1) return summary_csv(comparison);
  std::string text = "table,first,second,test,difference,low,high,statistic,p,holm_p\n";
  const auto add = [&](const std::string& table, RunPair runs, const char* test,
                       const std::array<std::optional<double>, 6>& figures) {
    std::vector<std::string> cells = {table, comparison.runs[runs.first],
                                      comparison.runs[runs.second], test};
    for (const auto& figure : figures) cells.push_back(number_cell(figure));
    append_csv_row(text, cells);
  };
  for (const TableComparison& table : comparison.tables) {
    for (const auto& [runs, difference, test, adjusted_p] : table.pairs) {
      if (test) {
        add(table.table, runs, "corrected-t",
            {difference, test->low, test->high, test->t, test->p, adjusted_p});
      } else {
        add(table.table, runs, "corrected-t", {difference});
      }
    }
  }
  for (const OverallComparison& pair : comparison.overall) {
    add("", pair.runs, "wilcoxon",
        {pair.difference, std::nullopt, std::nullopt, pair.test.statistic, pair.test.p,
         pair.adjusted_p});
  }
  if (const auto& test = comparison.friedman) {
    text += aq::format(",,,friedman,,,,{0},{1},{1}\n", test->chi_squared, test->p);
  }
  return text;
}

std::string results_csv(const Comparison& comparison) {
  std::string text;
  std::vector<std::string> cells = {"table"};
  for (const std::string& run : comparison.runs)
    cells.insert(cells.end(), {run, run + " deviation"});
  const std::size_t width = cells.size();
  append_csv_row(text, cells);
  for (const TableComparison& table : comparison.tables) {
    cells = {table.table};
    for (const FoldSpread& figure : table.figures) {
      cells.insert(cells.end(), {number_cell(figure.mean), number_cell(figure.deviation)});
    }
    append_csv_row(text, cells);
  }
  const auto add = [&](const char* title, const std::vector<double>& numbers) {
    cells = {title};
    for (const double number : numbers) cells.insert(cells.end(), {number_cell(number), ""});
    cells.resize(width);
    append_csv_row(text, cells);
  };
  if (comparison.tables.size() > 1) add("mean", comparison.mean_figures);
  if (const auto& test = comparison.friedman) {
    add("average rank", comparison.mean_ranks);
    add("friedman chi-squared", {test->chi_squared});
    add("friedman p", {test->p});
    add("friedman least tables", {static_cast<double>(test->least_tables)});
  }
  return text;
}

}  // namespace aq
