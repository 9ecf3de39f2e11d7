#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "aq/classify/rule_classifier.hpp"
#include "aq/table/case_reader.hpp"

namespace aq {

/// For people: the values of a row of the reader's batch, the rules that fired, each vote's
/// arithmetic, the supports and the outcome. `set_names` head the rule sets where there are
/// several.
std::string explain_row(const RuleClassifier& classifier, const CaseReader& reader, std::size_t row,
                        const std::vector<std::string>& set_names);

}  // namespace aq
