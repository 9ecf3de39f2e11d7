#pragma once

#include <string>

#include "aq/rules/rule_set.hpp"

namespace aq {

/// Everything in the rule set, as docs/formats.md describes it.
std::string rules_as_json(const RuleSet& rules);

}  // namespace aq
