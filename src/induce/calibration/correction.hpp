#pragma once

#include <span>

#include "aq/rules/rule_set.hpp"

namespace aq {

/// What the votes said of a row that the rules had not seen, and whether it was so.
struct Trial {
  /// The logits of the raw estimate, and of the favourite class's prior.
  double raw = 0;
  double prior = 0;
  bool is_right = false;
};

/// The likeliest correction, in hundredths: a logistic regression that few trials leave near to no
/// correction at all.
Correction fit_correction(std::span<const Trial> trials);

}  // namespace aq
