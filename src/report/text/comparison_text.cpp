#include <array>

#include "aq/core/format.hpp"
#include "aq/report/comparison_report.hpp"
#include "aq/report/text_table.hpp"
#include "aq/table/csv_writer.hpp"
#include "report/phrases.hpp"

namespace aq {
namespace {

/// How the text refers to a run: A to Z, then its number.
std::string tag(std::size_t run) {
  return run < 26 ? std::string(1, static_cast<char>('A' + run)) : aq::format("#{}", run + 1);
}

std::string pair_text(RunPair pair) { return tag(pair.first) + " - " + tag(pair.second); }

std::string p_text(double p) {
  return p < 1e-4 ? aq::format("{:.1e}", p) : aq::format("{:.4f}", p);
}

std::string verdict(RunPair pair, double adjusted_p, bool favours_first) {
  if (adjusted_p >= significance_level) return "no clear difference";
  return tag(favours_first ? pair.first : pair.second) + " is better";
}

std::string folds_text(const FoldSummary& summary) {
  if (summary.absent_folds == 0) return std::to_string(summary.folds);
  return aq::format("only {} of {}", summary.folds, summary.folds + summary.absent_folds);
}

std::string summaries(const Comparison& comparison) {
  TextRows rows = {{"Table", "Run", "Folds", "Errors", "Error rate", "95% interval", "Model size"}};
  for (const TableComparison& table : comparison.tables) {
    for (std::size_t run = 0; run < table.summaries.size(); ++run) {
      const FoldSummary& summary = table.summaries[run];
      rows.push_back({table.table, tag(run), folds_text(summary),
                      aq::format("{} of {}", summary.errors, summary.tested),
                      aq::format("{:.4f}", summary.error_rate),
                      aq::format("{:.4f} to {:.4f}", summary.low, summary.high),
                      size_phrase(summary)});
    }
  }
  for (std::size_t run = 0; comparison.tables.size() > 1 && run < comparison.runs.size(); ++run) {
    rows.push_back(
        {"Mean", tag(run), "", "", aq::format("{:.4f}", comparison.mean_error_rates[run])});
  }
  return text_table(rows, "llrrrrl");
}

std::string t_tests(const Comparison& comparison) {
  TextRows rows = {{"Table", "Runs", "Difference", "95% interval", "t", "p", "Holm p", "Verdict"}};
  for (const TableComparison& table : comparison.tables) {
    for (const auto& [runs, difference, test, adjusted_p] : table.pairs) {
      rows.push_back({table.table, pair_text(runs), aq::format("{:+.4f}", difference)});
      std::vector<std::string>& row = rows.back();
      if (test) {
        row.insert(row.end(), {aq::format("{:+.4f} to {:+.4f}", test->low, test->high),
                               aq::format("{:.3f}", test->t), p_text(test->p), p_text(adjusted_p),
                               verdict(runs, adjusted_p, difference < 0)});
      } else {
        row.insert(row.end(), {"-", "-", "-", "-",
                               table.summaries.front().folds == 1
                                   ? "one fold cannot tell: use --folds or --repeats"
                                   : "the same in every fold: use --repeats"});
      }
    }
  }
  return "\nDifferences in error rate by fold: corrected resampled t-test\n" +
         text_table(rows, "llrrrrrl");
}

std::string rank_tests(const Comparison& comparison) {
  TextRows rows = {{"Runs", "Difference", "Wins", "Ties", "Losses", "W", "p", "Holm p", "Verdict"}};
  for (const OverallComparison& pair : comparison.overall) {
    rows.push_back({pair_text(pair.runs), aq::format("{:+.4f}", pair.difference),
                    std::to_string(pair.wins), std::to_string(pair.ties),
                    std::to_string(pair.losses), shortest_decimal(pair.test.statistic),
                    p_text(pair.test.p), p_text(pair.adjusted_p),
                    verdict(pair.runs, pair.adjusted_p, pair.test.leans_negative)});
  }
  return aq::format("\nAcross the {} tables: Wilcoxon's signed-rank test\n{}",
                    comparison.tables.size(), text_table(rows, "lrrrrrrrl"));
}

std::string summary_csv(const Comparison& comparison) {
  std::string text =
      "table,label,folds,test_rows,errors,error_rate,low,high,rules,conditions,prototypes\n";
  for (const TableComparison& table : comparison.tables) {
    const FoldSummary& summary = table.summaries.front();
    append_csv_cell(text, table.table);
    text += ',';
    append_csv_cell(text, comparison.runs.front());
    text += aq::format(",{},{},{},{},{},{},{},{},{}\n", summary.folds, summary.tested,
                       summary.errors, summary.error_rate, summary.low, summary.high, summary.rules,
                       summary.conditions, summary.prototypes);
  }
  return text;
}

}  // namespace

std::string comparison_text(const Comparison& comparison) {
  std::string text;
  for (std::size_t run = 0; run < comparison.runs.size(); ++run) {
    text += aq::format("Run {}: {}\n", tag(run), printable(comparison.runs[run]));
  }
  text += "\n" + summaries(comparison);
  if (comparison.runs.size() > 1) text += t_tests(comparison);
  if (!comparison.overall.empty()) text += rank_tests(comparison);
  return text;
}

std::string comparison_csv(const Comparison& comparison) {
  if (comparison.runs.size() == 1) return summary_csv(comparison);
  std::string text = "table,first,second,test,difference,low,high,statistic,p,holm_p\n";
  const auto add = [&](const std::string& table, RunPair runs, const char* test,
                       const std::array<std::optional<double>, 6>& figures) {
    std::vector<std::string> cells = {table, comparison.runs[runs.first],
                                      comparison.runs[runs.second], test};
    for (const auto& figure : figures) cells.push_back(figure ? shortest_decimal(*figure) : "");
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
  return text;
}

}  // namespace aq
