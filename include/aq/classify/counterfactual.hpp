#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "aq/classify/rule_classifier.hpp"

namespace aq {

struct CellChange {
  std::size_t attribute = 0;
  Cell to;
};

/// What a case would need to get another class.
struct Counterfactual {
  /// In the order of the attributes.
  std::vector<CellChange> changes;
  Prediction outcome;
  /// False where there were too many ways to try them all, so that fewer changes might do.
  bool is_fewest = true;
};

/// The fewest cells to change so that a case gets another class; of those, the changes that move
/// least, where another value counts 1 and a number by its share of the attribute's range. A number
/// goes just past a threshold, and no cell becomes missing. Nothing if no change was found.
std::optional<Counterfactual> smallest_change(const RuleClassifier& classifier,
                                              const Schema& coding, const Cases& cases,
                                              std::size_t row);

}  // namespace aq
