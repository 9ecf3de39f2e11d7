#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "aq/classify/rule_classifier.hpp"
#include "aq/rules/drift.hpp"
#include "aq/table/case_reader.hpp"

// Classifying a file of any length in constant memory, and counting the errors.

namespace aq {

/// Of the rows that have a decision.
struct ErrorCount {
  std::size_t wrong = 0;
  std::size_t rows = 0;
  /// Beside those, the rows whose class the model does not know. It is likelier to be misspelt than
  /// new, so they are neither right nor wrong.
  std::size_t unknown = 0;
};

using TextWriter = std::function<void(std::string_view)>;

/// Where the verdicts go. `render` makes text of those from row `first` of the reader's batch on,
/// and may be called from several threads at once; `write` then gets the texts in order.
struct VerdictSink {
  std::function<std::string(std::size_t first, const Verdicts&)> render;
  TextWriter write;
  /// Whether rendering alone is work enough for threads.
  bool is_slow = false;
};

/// Classifies all the reader's rows, and warns at the end of each column that is unlike the
/// training rows. The classifier is bound to the reader's schema.
ErrorCount score_rows(CaseReader& reader, const RuleClassifier& classifier, Grounds wanted,
                      const VerdictSink& sink, const Monitor& monitor);

/// The same for any classifier, whose verdicts are predictions and probabilities alone. `decision`
/// names the predicted codes: it is the reader's, or that of one of its classes against the rest.
ErrorCount score_rows(CaseReader& reader, const Classifier& classifier, const Attribute& decision,
                      bool with_probabilities, DriftWatch drift, const VerdictSink& sink,
                      const Monitor& monitor);

/// Cases by how they were matched: each array is indexed by Match.
struct MatchCounts {
  std::array<std::size_t, 3> right{};
  std::array<std::size_t, 3> wrong{};

  std::size_t errors() const { return wrong[0] + wrong[1] + wrong[2]; }
  std::size_t cases() const { return errors() + right[0] + right[1] + right[2]; }
};

/// What LERS's rule checker counts.
struct RuleCheck {
  std::vector<MatchCounts> by_class;
  MatchCounts unknown_classes;
  MatchCounts all;
  /// Whether the rows of unknown classes are in `all`, as errors.
  bool counts_unknown = false;
  std::size_t without_decision = 0;
};

/// The reader's table must have the decision. It warns as score_rows does.
RuleCheck check_rules(const RuleClassifier& classifier, CaseReader& reader,
                      const Monitor& monitor = {});

}  // namespace aq
