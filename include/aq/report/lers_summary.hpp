#pragma once

#include <string>

#include "aq/classify/rule_classifier.hpp"
#include "aq/table/case_reader.hpp"

namespace aq {

/// What LERS's rule checker reports: right, wrong and unclassified cases under complete and partial
/// matching, by concept. The reader's table must have the decision.
std::string lers_summary(const RuleClassifier& classifier, CaseReader& reader,
                         const Monitor& monitor = {});

}  // namespace aq
