#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "aq/rules/rule_set.hpp"

// The reasons for a prediction are the rules whose plain vote, times its sign, is above 0: the
// largest first, then in the file's order. In a decision list the sign alone counts.

namespace aq {

/// 1 for a rule of the predicted class; -1 for one of the other of two classes under Scheme::odds,
/// where a vote against one is a vote for the other; else 0.
int reason_sign(const RuleSet& rules, const Rule& rule, Code predicted);

/// `R7: age > 50 AND zip in 312 values`.
std::string reason_text(const RuleSet& rules, std::size_t rule);

/// Follows the text of a rule that matched only in part.
inline constexpr std::string_view partial_reason_mark = " (in part)";

}  // namespace aq
