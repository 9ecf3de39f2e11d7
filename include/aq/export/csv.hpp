#pragma once

#include <string>

#include "aq/rules/rule_set.hpp"

namespace aq {

/// A header, and a row for each rule with its figures. docs/formats.md lists the columns.
std::string rules_as_csv(const RuleSet& rules);

}  // namespace aq
