#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "aq/validate/runs.hpp"
#include "aq/validate/significance.hpp"

namespace aq {

/// Two runs, by index. A difference is the first's figure less the second's.
struct RunPair {
  std::size_t first = 0;
  std::size_t second = 0;
};

/// Two runs on one table.
struct FoldComparison {
  RunPair runs;
  /// The mean over the folds.
  double difference = 0;
  std::optional<TTest> test;
  /// Holm's adjustment over all the t-tests of the comparison.
  double adjusted_p = 1;
};

/// One run's figure over the folds of one table.
struct FoldSpread {
  /// Each fold counts by its tested rows, so an error rate is the pooled one.
  double mean = 0;
  /// The folds' sample standard deviation, if there are several.
  std::optional<double> deviation;
};

struct TableComparison {
  std::string table;
  /// By run.
  std::vector<FoldSummary> summaries;
  std::vector<FoldSpread> figures;
  /// From 1 for the best.
  std::vector<double> ranks;
  /// The folds that define the figure in every run; the others are left out.
  std::size_t folds = 0;
  std::vector<FoldComparison> pairs;
};

/// Two runs across the tables.
struct OverallComparison {
  RunPair runs;
  /// The mean over the tables.
  double difference = 0;
  /// The tables on which the first run is better, as good, and worse.
  std::size_t wins = 0;
  std::size_t ties = 0;
  std::size_t losses = 0;
  SignedRankTest test;
  /// Holm's adjustment over the pairs.
  double adjusted_p = 1;
};

struct Comparison {
  Figure figure = Figure::error_rate;
  std::vector<std::string> runs;
  std::vector<TableComparison> tables;
  /// Each run's means over the tables.
  std::vector<double> mean_error_rates;
  std::vector<double> mean_figures;
  std::vector<double> mean_ranks;
  /// Both are empty for a single table or run.
  std::vector<OverallComparison> overall;
  std::optional<FriedmanTest> friedman;
};

/// Compares every pair of runs, or each with the `baseline`; one run alone is only summarised.
/// Throws a DataError unless all were tested on the same folds of the same tables, and
/// some fold of each table has the figure.
Comparison compare(std::span<const Run> runs, std::optional<std::size_t> baseline = {},
                   Figure figure = Figure::error_rate, const Monitor& monitor = {});

}  // namespace aq
