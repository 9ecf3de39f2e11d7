#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "aq/core/monitor.hpp"
#include "aq/validate/fold_result.hpp"
#include "aq/validate/pipeline.hpp"
#include "aq/validate/plan.hpp"
#include "aq/validate/scorecard.hpp"

namespace aq {

/// One fold's rows, in the table's order.
struct TestedRows {
  /// As Table::row_number gives them.
  std::vector<std::size_t> numbers;
  std::vector<Code> actual;
  Estimates estimates;
};

struct Validation {
  std::size_t rows = 0;
  std::size_t attributes = 0;
  /// The classes that were scored: with a target, that class and the rest.
  Attribute decision;
  Protocol protocol;
  bool chosen_by_size = false;
  /// By repeat, then by fold.
  std::vector<FoldResult> folds;
  /// Pooled over all the folds.
  Scorecard scorecard;
  /// The columns that the folds were grouped and ordered by and the rows weighted by; else empty.
  std::string group;
  std::string time;
  std::string row_weights;
  /// The pooled ranking's curve and short table; empty without a positive class.
  std::vector<OperatingPoint> curve;
  std::vector<OperatingPoint> thresholds;
  /// Parallel to `folds`, if the plan keeps them.
  std::vector<TestedRows> predictions;
};

/// Fits the pipeline on each training part alone and tests it on the fold, several folds at a time.
/// The monitor hears the warnings of the first fit that has any and, if there are steps before the
/// learner, the notes of the first fit.
Validation validate(const Table& table, const Plan& plan, const Pipeline& pipeline,
                    const Monitor& monitor = {});

}  // namespace aq
