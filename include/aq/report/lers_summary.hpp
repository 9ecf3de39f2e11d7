#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "aq/classify/rule_classifier.hpp"

namespace aq {

/// What LERS's rule checker reports: right, wrong and unclassified cases under complete and partial
/// matching, by concept.
class LersSummary {
 public:
  /// The classifier must outlive the summary.
  explicit LersSummary(const RuleClassifier& classifier);

  /// `actual` has each case's class: a value, Cell::unseen, or missing for a case that cannot be
  /// scored.
  void add(const Verdicts& verdicts, std::span<const Cell> actual);

  std::string text() const;

 private:
  /// By Match.
  struct Counts {
    std::array<std::size_t, 3> right{};
    std::array<std::size_t, 3> wrong{};
  };

  const RuleClassifier& classifier_;
  /// By class, then for classes that the rules lack, then for all.
  std::vector<Counts> counts_;
  std::size_t unscored_ = 0;
};

/// `error rate 0.0133 (2 of 150 rows)`, for at least one row.
std::string error_rate_text(std::size_t wrong, std::size_t rows);

}  // namespace aq
