#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "aq/classify/rule_classifier.hpp"

namespace aq {

/// For people: the rules that fired on one case, each vote's arithmetic, the supports and the
/// outcome. `set_names` head the rule sets where there are several.
std::string explain_case(const RuleClassifier& classifier, const Cases& cases, std::size_t row,
                         const std::vector<std::string>& set_names);

}  // namespace aq
