#include "aq/validate/comparison.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>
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

/// Each run's figure on the folds of one table, times the folds' tested rows. Errors stay whole
/// numbers and are divided only once, so that equal differences are equal numbers.
class FoldAmounts {
 public:
  FoldAmounts(const std::vector<Folds>& runs, Figure figure) : amounts_(runs.size()) {
    const auto amount = [figure](const FoldResult& fold) -> Rate {
      if (figure == Figure::error_rate) return fold.errors;
      return fold.figures[figure].transform([&](double value) { return value * fold.test_rows; });
    };
    for (std::size_t i = 0; i < runs.front().size(); ++i) {
      if (!std::ranges::all_of(runs, [&](Folds run) { return amount(run[i]).has_value(); }))
        continue;
      for (std::size_t run = 0; run < runs.size(); ++run) {
        amounts_[run].push_back(amount(runs[run][i]).value_or(0));
      }
      tested_.push_back(runs.front()[i].test_rows);
      trained_ += runs.front()[i].train_rows;
    }
  }

  std::size_t folds() const { return tested_.size(); }

  FoldSpread spread(std::size_t run) const {
    FoldSpread spread{sum(amounts_[run]) / sum(tested_)};
    std::vector<double> values;
    values.reserve(folds());
    for (std::size_t i = 0; i < folds(); ++i) values.push_back(amounts_[run][i] / tested_[i]);
    if (folds() > 1) spread.deviation = std::sqrt(sample_variance(values));
    return spread;
  }

  double difference(RunPair pair) const {
    return (sum(amounts_[pair.first]) - sum(amounts_[pair.second])) / sum(tested_);
  }

  FoldComparison test(RunPair pair) const {
    std::vector<double> differences;
    differences.reserve(folds());
    for (std::size_t i = 0; i < folds(); ++i) {
      differences.push_back((amounts_[pair.first][i] - amounts_[pair.second][i]) / tested_[i]);
    }
    return {pair, mean(differences), corrected_t_test(differences, sum(tested_) / trained_)};
  }

 private:
  std::vector<std::vector<double>> amounts_;
  std::vector<double> tested_;
  double trained_ = 0;
};

void check_folds(const TableComparison& table, Figure figure, const Monitor& monitor) {
  const std::size_t all = table.summaries.front().folds;
  if (table.folds == 0) {
    throw DataError(aq::format(
        "no fold of {} has {} in every run: the results are of an earlier version, or their folds "
        "do not define it, as with leave-one-out",
        cited(table.table), name_of(figure).key));
  }
  if (table.folds == all) return;
  monitor.warn(
      aq::format("only {} of the {} folds of {} define {} in every run: the others are left out",
                 table.folds, all, cited(table.table), name_of(figure).key));
}

/// On a rare class, the error rate favours a model that never predicts it.
void warn_of_no_recall(const std::string& run, const std::string& table, Folds folds,
                       const Monitor& monitor) {
  const auto recall = [](const FoldResult& fold) {
    return fold.figures[Figure::recall].value_or(-1);
  };
  if (recall(std::ranges::max(folds, {}, recall)) != 0) return;
  monitor.warn(aq::format(
      "{} finds no row of the positive class in {}, which its error rate does not show: compare "
      "with --metric auc, or validate with --recall",
      cited(run), cited(table)));
}

OverallComparison compare_tables(RunPair pair, const std::vector<FoldAmounts>& tables,
                                 Figure figure) {
  OverallComparison overall{pair};
  std::vector<double> differences;
  for (const FoldAmounts& table : tables) {
    const double difference = differences.emplace_back(table.difference(pair));
    const bool is_better = (difference < 0) == name_of(figure).is_loss;
    ++(difference == 0 ? overall.ties : is_better ? overall.wins : overall.losses);
  }
  overall.difference = mean(differences);
  overall.test = signed_rank_test(differences);
  return overall;
}

void add_means(Comparison& comparison) {
  const auto over_tables = [&](auto measure) {
    return mean(
        std::vector<double>(std::from_range, comparison.tables | std::views::transform(measure)));
  };
  for (std::size_t run = 0; run < comparison.runs.size(); ++run) {
    comparison.mean_error_rates.push_back(over_tables(
        [run](const TableComparison& table) { return table.summaries[run].error_rate; }));
    comparison.mean_figures.push_back(
        over_tables([run](const TableComparison& table) { return table.figures[run].mean; }));
    comparison.mean_ranks.push_back(
        over_tables([run](const TableComparison& table) { return table.ranks[run]; }));
  }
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

Comparison compare(std::span<const Run> runs, std::optional<std::size_t> baseline, Figure figure,
                   const Monitor& monitor) {
  Comparison comparison{figure};
  for (const Run& run : runs) {
    comparison.runs.push_back(run.name);
    // No run may have a table that the first lacks.
    for (const auto& entry : run.tables) folds_on(runs.front(), entry.first, run);
  }
  const std::vector<RunPair> pairs = pairs_of(runs.size(), baseline);
  std::vector<FoldAmounts> amounts;
  std::vector<std::vector<double>> ranks;
  for (const auto& entry : runs.front().tables) {
    const std::vector<Folds> folds = paired_folds(runs, entry.first);
    const FoldAmounts& own = amounts.emplace_back(folds, figure);
    TableComparison table{.table = entry.first, .folds = own.folds()};
    for (const Folds run : folds) table.summaries.push_back(summarise(run));
    check_folds(table, figure, monitor);
    std::vector<double> losses;
    for (std::size_t run = 0; run < runs.size(); ++run) {
      const double value = table.figures.emplace_back(own.spread(run)).mean;
      losses.push_back(name_of(figure).is_loss ? value : -value);
      if (figure == Figure::error_rate) {
        warn_of_no_recall(runs[run].name, table.table, folds[run], monitor);
      }
    }
    table.ranks = ranks.emplace_back(average_ranks(losses));
    for (const RunPair pair : pairs) table.pairs.push_back(own.test(pair));
    comparison.tables.push_back(std::move(table));
  }
  add_means(comparison);
  if (amounts.size() > 1 && runs.size() > 1) {
    for (const RunPair pair : pairs) {
      comparison.overall.push_back(compare_tables(pair, amounts, figure));
    }
    comparison.friedman = friedman_test(ranks);
  }
  adjust_p_values(comparison);
  return comparison;
}

}  // namespace aq
