#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "aq/classify/rule_classifier.hpp"
#include "aq/table/case_reader.hpp"

// Predictions as CSV, streamed in constant memory.

namespace aq {

struct PredictionOptions {
  /// The column that starts each line, in place of the row number.
  std::optional<std::string> id;
  /// Keep all the table's columns.
  bool append = false;
};

/// Of the rows that have a decision.
struct ErrorCount {
  std::size_t wrong = 0;
  std::size_t rows = 0;
};

/// `error rate 0.0133 (2 of 150 rows)`, for at least one row.
std::string error_rate_text(ErrorCount errors);

using TextWriter = std::function<void(std::string_view)>;

/// Writes `row,predicted,confidence` for all the reader's rows, and `actual` where the table has
/// the decision. `decision` names the predicted codes; it need not be the reader's.
ErrorCount write_predictions(CaseReader& reader, const Classifier& classifier,
                             const Attribute& decision, const PredictionOptions& options,
                             const TextWriter& write, const Monitor& monitor = {});

/// The same with `match` and `rules`, for a classifier that is bound to the reader's schema.
ErrorCount write_rule_predictions(CaseReader& reader, const RuleClassifier& classifier,
                                  const PredictionOptions& options, const TextWriter& write,
                                  const Monitor& monitor = {});

}  // namespace aq
