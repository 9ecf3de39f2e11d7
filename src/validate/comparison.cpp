#include "aq/validate/comparison.hpp"

#include <algorithm>
#include <tuple>

#include "aq/core/error.hpp"
#include "aq/core/format.hpp"
#include "validate/moments.hpp"

namespace aq {
namespace {

using Folds = std::span<const FoldResult>;

std::string_view file_name(std::string_view path) { return path.substr(path.rfind('/') + 1); }

/// The run's folds on a table of `other`. Jobs that ran in different folders name one file by
/// different paths, so the file's name and its split will do.
Folds folds_on(const Run& run, const std::string& table, const Run& other) {
  if (const auto found = run.tables.find(table); found != run.tables.end()) return found->second;
  for (const auto& [path, folds] : run.tables) {
    if (!other.tables.contains(path) && file_name(path) == file_name(table) &&
        folds.front().split == other.tables.at(table).front().split) {
      return folds;
    }
  }
  throw DataError(
      aq::format("{} has results on {} and {} has none: validate both on the same "
                 "tables and splits",
                 cited(other.name), cited(table), cited(run.name)));
}

/// Each run's folds on one of the first run's tables.
std::vector<Folds> paired_folds(std::span<const Run> runs, const std::string& table) {
  const auto identity = [](const FoldResult& one) {
    return std::tie(one.split, one.repeat, one.fold, one.train_rows, one.test_rows);
  };
  std::vector<Folds> folds;
  for (const Run& run : runs) {
    const Folds own = folds.emplace_back(folds_on(run, table, runs.front()));
    if (std::ranges::equal(own, folds.front(), {}, identity, identity)) continue;
    throw DataError(aq::format(
        "{} and {} differ in their splits of {} ({} of {}, {} of {}), so they cannot be paired: "
        "test the same classes with the same --seed and protocol, or the same --folds-file",
        cited(runs.front().name), cited(run.name), cited(table),
        counted(folds.front().size(), "fold"), printable(folds.front().front().split),
        counted(own.size(), "fold"), printable(own.front().split)));
  }
  return folds;
}

std::vector<RunPair> pairs_of(std::size_t runs, std::optional<std::size_t> baseline) {
  std::vector<RunPair> pairs;
  for (std::size_t first = 0; first < runs; ++first) {
    for (std::size_t second = 0; second < runs; ++second) {
      if (baseline ? second == baseline && first != second : first < second) {
        pairs.push_back({first, second});
      }
    }
  }
  return pairs;
}

/// With one division, so that equal differences are equal numbers.
double difference_in_rate(std::size_t errors, std::size_t other_errors, std::size_t tested) {
  return (static_cast<double>(errors) - static_cast<double>(other_errors)) /
         static_cast<double>(tested);
}

FoldComparison compare_folds(RunPair pair, Folds first, Folds second) {
  std::vector<double> differences;
  double tested = 0;
  double trained = 0;
  for (std::size_t i = 0; i < first.size(); ++i) {
    differences.push_back(
        difference_in_rate(first[i].errors, second[i].errors, first[i].test_rows));
    tested += static_cast<double>(first[i].test_rows);
    trained += static_cast<double>(first[i].train_rows);
  }
  return {pair, mean(differences), corrected_t_test(differences, tested / trained)};
}

OverallComparison compare_tables(RunPair pair, const std::vector<TableComparison>& tables) {
  OverallComparison overall{pair};
  std::vector<double> differences;
  for (const TableComparison& table : tables) {
    const FoldSummary& first = table.summaries[pair.first];
    const double difference =
        difference_in_rate(first.errors, table.summaries[pair.second].errors, first.tested);
    differences.push_back(difference);
    ++(difference < 0 ? overall.wins : difference > 0 ? overall.losses : overall.ties);
  }
  overall.difference = mean(differences);
  overall.test = signed_rank_test(differences);
  return overall;
}

/// Replaces each of a family's p-values by its adjusted one.
void adjust(const std::vector<double*>& family) {
  std::vector<double> p_values(family.size());
  std::ranges::transform(family, p_values.begin(), [](const double* p) { return *p; });
  const std::vector<double> adjusted = holm_adjusted(p_values);
  for (std::size_t i = 0; i < family.size(); ++i) *family[i] = adjusted[i];
}

void adjust_p_values(Comparison& comparison) {
  std::vector<double*> t_tests;
  for (TableComparison& table : comparison.tables) {
    for (FoldComparison& pair : table.pairs) {
      if (!pair.test) continue;
      pair.adjusted_p = pair.test->p;
      t_tests.push_back(&pair.adjusted_p);
    }
  }
  adjust(t_tests);
  std::vector<double*> rank_tests;
  for (OverallComparison& pair : comparison.overall) {
    pair.adjusted_p = pair.test.p;
    rank_tests.push_back(&pair.adjusted_p);
  }
  adjust(rank_tests);
}

}  // namespace

Comparison compare(std::span<const Run> runs, std::optional<std::size_t> baseline) {
  Comparison comparison;
  for (const Run& run : runs) {
    comparison.runs.push_back(run.name);
    // No run may have a table that the first lacks.
    for (const auto& entry : run.tables) folds_on(runs.front(), entry.first, run);
  }
  const std::vector<RunPair> pairs = pairs_of(runs.size(), baseline);
  for (const auto& entry : runs.front().tables) {
    const std::vector<Folds> folds = paired_folds(runs, entry.first);
    TableComparison table{entry.first};
    for (const Folds own : folds) table.summaries.push_back(summarise(own));
    for (const RunPair pair : pairs) {
      table.pairs.push_back(compare_folds(pair, folds[pair.first], folds[pair.second]));
    }
    comparison.tables.push_back(std::move(table));
  }
  for (std::size_t run = 0; run < runs.size(); ++run) {
    std::vector<double> rates(comparison.tables.size());
    for (std::size_t i = 0; i < rates.size(); ++i) {
      rates[i] = comparison.tables[i].summaries[run].error_rate;
    }
    comparison.mean_error_rates.push_back(mean(rates));
  }
  if (comparison.tables.size() > 1) {
    for (const RunPair pair : pairs) {
      comparison.overall.push_back(compare_tables(pair, comparison.tables));
    }
  }
  adjust_p_values(comparison);
  return comparison;
}

}  // namespace aq
