#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "aq/classify/scoring.hpp"

// Predictions as CSV, streamed in constant memory.

namespace aq {

struct PredictionOptions {
  /// The column that starts each line, in place of the row number.
  std::optional<std::string> id;
  /// Keep all the table's columns.
  bool append = false;
  /// Add `p_CLASS` for each class, in six decimals that sum to 1.
  bool probabilities = false;
  /// For rules: add `reason_1` up to this.
  std::size_t reasons = 0;
};

/// `error rate 0.0133 (2 of 150 rows)`, for at least one row.
std::string error_rate_text(ErrorCount errors);

/// Writes `row,predicted,confidence` for all the reader's rows, and `actual` where the table has
/// the decision. `decision` names the predicted codes; it need not be the reader's.
ErrorCount write_predictions(CaseReader& reader, const Classifier& classifier,
                             const Attribute& decision, const PredictionOptions& options,
                             const TextWriter& write, const Monitor& monitor = {},
                             DriftWatch drift = {});

/// The same with `match` and `rules`, for a classifier that is bound to the reader's schema.
ErrorCount write_rule_predictions(CaseReader& reader, const RuleClassifier& classifier,
                                  const PredictionOptions& options, const TextWriter& write,
                                  const Monitor& monitor = {});

}  // namespace aq
