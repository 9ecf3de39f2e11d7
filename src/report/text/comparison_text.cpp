#include <algorithm>

#include "aq/core/format.hpp"
#include "aq/report/comparison_report.hpp"
#include "report/phrases.hpp"
#include "report/text/markup.hpp"

namespace aq {
namespace {

std::string p_text(double p) {
  return p < 1e-4 ? aq::format("{:.1e}", p) : aq::format("{:.4f}", p);
}

std::string verdict(const Comparison& comparison, RunPair pair, double adjusted_p,
                    bool first_is_lower) {
  if (adjusted_p >= significance_level) return "no clear difference";
  const bool favours_first = first_is_lower == name_of(comparison.figure).is_loss;
  return comparison.runs[favours_first ? pair.first : pair.second] + " is better";
}

std::string too_few_tables(std::size_t least) {
  return aq::format("too few tables: cannot reject with under {}", least);
}

std::string friedman_text(const Comparison& comparison, const FriedmanTest& test) {
  return aq::format("Friedman's test: chi-squared {:.3f}, {} of freedom, p {}; {}",
                    test.chi_squared, counted(test.degrees_of_freedom, "degree"), p_text(test.p),
                    comparison.tables.size() < test.least_tables ? too_few_tables(test.least_tables)
                    : test.p < significance_level                ? "the runs differ"
                                                                 : "no clear difference");
}

TitledTable results_table(const Comparison& comparison) {
  const FigureName& name = name_of(comparison.figure);
  TitledTable results{
      .title = aq::format("{}: mean ± standard deviation over the folds; {} is better", name.title,
                          name.is_loss ? "lower" : "higher"),
      .rows = {{"Table"}},
      .alignment = "lr"};
  TextRows& rows = results.rows;
  rows.front().append_range(comparison.runs);
  for (const TableComparison& table : comparison.tables) {
    std::vector<std::string> row = {table.table};
    for (std::size_t run = 0; run < table.figures.size(); ++run) {
      const auto& [mean, deviation] = table.figures[run];
      row.push_back(deviation ? aq::format("{:.4f} ± {:.4f}", mean, *deviation)
                              : aq::format("{:.4f}", mean));
      if (table.ranks.size() > 1 && table.ranks[run] == std::ranges::min(table.ranks)) {
        results.bold.emplace(rows.size(), run + 1);
      }
    }
    rows.push_back(std::move(row));
  }
  if (comparison.tables.size() == 1) return results;
  rows.push_back({"Mean"});
  for (const double mean : comparison.mean_figures)
    rows.back().push_back(aq::format("{:.4f}", mean));
  if (!comparison.friedman) return results;
  rows.push_back({"Average rank"});
  for (const double rank : comparison.mean_ranks) rows.back().push_back(aq::format("{:.2f}", rank));
  results.remark = friedman_text(comparison, *comparison.friedman);
  return results;
}

std::string folds_text(const FoldSummary& summary) {
  if (summary.absent_folds == 0) return std::to_string(summary.folds);
  return aq::format("only {} of {}", summary.folds, summary.folds + summary.absent_folds);
}

TitledTable summaries(const Comparison& comparison) {
  TextRows rows = {{"Table", "Run", "Folds", "Errors", "Error rate", "95% interval", "Model size"}};
  for (const TableComparison& table : comparison.tables) {
    for (std::size_t run = 0; run < table.summaries.size(); ++run) {
      const FoldSummary& summary = table.summaries[run];
      rows.push_back({table.table, comparison.runs[run], folds_text(summary),
                      amount_text(summary.errors) + " of " + amount_text(summary.tested),
                      aq::format("{:.4f}", summary.error_rate),
                      aq::format("{:.4f} to {:.4f}", summary.low, summary.high),
                      size_phrase(summary)});
    }
  }
  return {"Errors and model size", std::move(rows), "llrrrrl"};
}

TitledTable t_tests(const Comparison& comparison) {
  TextRows rows = {
      {"Table", "First", "Second", "Difference", "95% interval", "t", "p", "Holm p", "Verdict"}};
  for (const TableComparison& table : comparison.tables) {
    for (const auto& [runs, difference, test, adjusted_p] : table.pairs) {
      rows.push_back({table.table, comparison.runs[runs.first], comparison.runs[runs.second],
                      aq::format("{:+.4f}", difference)});
      std::vector<std::string>& row = rows.back();
      if (test) {
        row.insert(row.end(), {aq::format("{:+.4f} to {:+.4f}", test->low, test->high),
                               aq::format("{:.3f}", test->t), p_text(test->p), p_text(adjusted_p),
                               verdict(comparison, runs, adjusted_p, difference < 0)});
      } else {
        row.insert(row.end(), {"-", "-", "-", "-",
                               table.folds == 1 ? "one fold cannot tell: use --folds or --repeats"
                                                : "the same in every fold: use --repeats"});
      }
    }
  }
  return {aq::format("{}, first less second, by fold: corrected resampled t-test",
                     name_of(comparison.figure).title),
          std::move(rows), "lllrrrrrl"};
}

TitledTable rank_tests(const Comparison& comparison) {
  TextRows rows = {
      {"First", "Second", "Difference", "Wins", "Ties", "Losses", "W", "p", "Holm p", "Verdict"}};
  const std::size_t least = least_differences(comparison.overall.size());
  for (const OverallComparison& pair : comparison.overall) {
    const std::size_t differing = pair.wins + pair.losses;
    const bool is_powerless =
        differing > 0 && differing < least && pair.adjusted_p >= significance_level;
    rows.push_back(
        {comparison.runs[pair.runs.first], comparison.runs[pair.runs.second],
         aq::format("{:+.4f}", pair.difference), std::to_string(pair.wins),
         std::to_string(pair.ties), std::to_string(pair.losses),
         shortest_decimal(pair.test.statistic), p_text(pair.test.p), p_text(pair.adjusted_p),
         is_powerless ? too_few_tables(least) + (pair.ties > 0 ? " that differ" : "")
                      : verdict(comparison, pair.runs, pair.adjusted_p, pair.test.leans_negative)});
  }
  return {aq::format("Across the {} tables: Wilcoxon's signed-rank test", comparison.tables.size()),
          std::move(rows), "llrrrrrrrl"};
}

}  // namespace

std::string comparison_text(const Comparison& comparison, Markup markup, bool results_only) {
  std::string text = marked_up(results_table(comparison), markup);
  if (results_only) return text;
  text += "\n" + marked_up(summaries(comparison), markup);
  if (comparison.runs.size() > 1) text += "\n" + marked_up(t_tests(comparison), markup);
  if (!comparison.overall.empty()) text += "\n" + marked_up(rank_tests(comparison), markup);
  return text;
}

}  // namespace aq
