#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "aq/core/monitor.hpp"
#include "aq/rules/negation.hpp"

// LERS's rule files: `specificity, strength, matched` above `(a,v) & (x,1..2) -> (decision,class)`.

namespace aq {

/// Whether the text starts as a LERS rule file does, which ours never does.
bool is_lers_rule_file(std::string_view text);

/// The format has no class sizes, so they are 0, and no OTHERWISE, so that is the class whose rules
/// have most strength.
RuleSet parse_lers_rules(std::string_view text, std::string_view source, const Monitor& monitor);

/// Writes the rules as nearly as the format allows. Each difference is a warning and a comment.
/// Rules made for another scheme of voting are a UsageError, until override_voting changes that.
///
/// A set of values becomes negations of the others or, under Negation::never, a rule for each
/// value. Such rules keep the counts of the one they came from, and so its vote, unless `recount`
/// is given to count them.
std::string lers_file_text(RuleSet rules, Negation negation, const Monitor& monitor = {},
                           const std::function<void(RuleSet&)>& recount = {});

}  // namespace aq
