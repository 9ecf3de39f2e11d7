#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "aq/validate/runs.hpp"
#include "aq/validate/significance.hpp"

namespace aq {

/// Two runs, by index. A difference is the first's error rate less the second's.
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

struct TableComparison {
  std::string table;
  /// By run.
  std::vector<FoldSummary> summaries;
  std::vector<FoldComparison> pairs;
};

/// Two runs across the tables.
struct OverallComparison {
  RunPair runs;
  /// The mean over the tables.
  double difference = 0;
  /// The tables on which the first run has fewer errors, as many, and more.
  std::size_t wins = 0;
  std::size_t ties = 0;
  std::size_t losses = 0;
  SignedRankTest test;
  /// Holm's adjustment over the pairs.
  double adjusted_p = 1;
};

struct Comparison {
  std::vector<std::string> runs;
  std::vector<TableComparison> tables;
  /// Each run's mean over the tables.
  std::vector<double> mean_error_rates;
  /// Empty for a single table.
  std::vector<OverallComparison> overall;
};

/// Compares every pair of runs, or each with the `baseline`; one run alone is only summarised.
/// Throws a DataError unless all were tested on the same folds of the same tables.
Comparison compare(std::span<const Run> runs, std::optional<std::size_t> baseline = {});

}  // namespace aq
