#pragma once

#include <optional>
#include <string>

#include "aq/classify/rule_classifier.hpp"
#include "aq/table/case_reader.hpp"
#include "cli/options.hpp"
#include "cli/output.hpp"

namespace aq::cli {

struct PredictionOptions {
  std::optional<std::string> id;
  bool append = false;

  void define(Options& options);
};

/// Streams `row,predicted,confidence` for all the reader's rows and commits the output. Where the
/// table has the decision, `actual` follows and the error rate is printed aside. `decision` names
/// the predicted codes; it need not be the reader's.
void write_predictions(CaseReader& reader, const Classifier& classifier, const Attribute& decision,
                       const PredictionOptions& options, Output& output, const Monitor& monitor);

/// The same with `match` and `rules`, for a classifier that is bound to the reader's schema.
void write_rule_predictions(CaseReader& reader, const RuleClassifier& classifier,
                            const PredictionOptions& options, Output& output,
                            const Monitor& monitor);

}  // namespace aq::cli
