#pragma once

#include <string>

#include "aq/validate/validation.hpp"

// Wording that the text and the page share.

namespace aq {

/// "150 rows, 4 attributes, 3 classes".
std::string shape_phrase(const Validation& validation);

/// "10-fold cross-validation, stratified, seed 1", and why if it was chosen by default.
std::string protocol_phrase(const Validation& validation);

/// "8.2 rules, 17.1 conditions" or "135.0 prototypes"; empty for a model with neither.
std::string size_phrase(const FoldSummary& summary);

}  // namespace aq
