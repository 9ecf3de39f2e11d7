#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "aq/classify/rule_classifier.hpp"
#include "aq/table/case_reader.hpp"

namespace aq {

/// For people: the rules that fired for one case, each vote's arithmetic, the probabilities, the
/// outcome, and the smallest change that would give another class. `coding` is the schema of the
/// cases; `set_names` head the rule sets where there are several.
std::string explain_case(const RuleClassifier& classifier, const Schema& coding, const Cases& cases,
                         std::size_t row, const std::vector<std::string>& set_names = {});

/// The same for a row of the reader's batch, after its number, its ID and its values as typed.
std::string explain_row(const RuleClassifier& classifier, const CaseReader& reader, std::size_t row,
                        const std::vector<std::string>& set_names,
                        std::optional<std::size_t> id_column = {});

}  // namespace aq
