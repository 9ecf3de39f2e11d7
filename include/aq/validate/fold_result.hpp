#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>

#include "aq/classify/classifier.hpp"
#include "aq/table/splits.hpp"
#include "aq/validate/figure.hpp"

namespace aq {

/// One fit and its test.
struct FoldResult {
  /// The partition's split_id, and how many folds it has; 0 where that is not known.
  std::string split;
  std::size_t fold_count = 0;
  /// From 1.
  std::size_t repeat = 1;
  Fold fold = 1;
  /// Each row counts by its weight.
  double train_rows = 0;
  double test_rows = 0;
  double errors = 0;
  ModelSize size;
  double fit_seconds = 0;
  /// Those that the fold's rows define.
  Figures figures;
  /// How many times the variance of the errors exceeds that of independent rows, because of groups.
  double design_effect = 1;

  double error_rate() const { return errors / test_rows; }
};

/// The folds of one table, pooled.
struct FoldSummary {
  std::size_t folds = 0;
  /// The folds that the partitions have beyond these.
  std::size_t absent_folds = 0;
  std::size_t repeats = 0;
  double tested = 0;
  double errors = 0;
  double error_rate = 0;
  /// The tested rows that are worth one independent trial: the repeats, times the folds' design
  /// effect if that is above 1.
  double redundancy = 1;
  /// Wilson's 95% interval on those trials.
  double low = 0;
  double high = 0;
  /// The standard deviation of the repeats' error rates, if there are several.
  std::optional<double> repeat_deviation;
  // Means over the folds.
  double rules = 0;
  double conditions = 0;
  double values = 0;
  double prototypes = 0;
  double fit_seconds = 0;
};

/// For at least one fold. Those of a repeat must stand together.
FoldSummary summarise(std::span<const FoldResult> folds);

}  // namespace aq
