#pragma once

#include <functional>

#include "aq/rules/rule_set.hpp"
#include "aq/table/table.hpp"

// What rules are worth on rows that they have not seen. A rule set has seen all its training rows,
// so this is measured on stand-ins: rules learnt in the same way from a part of them.

namespace aq {

/// Learns rules from some of the training rows, as the real ones were learnt from all.
using Refit = std::function<RuleSet(RowSpan)>;

/// Sets the calibration of rules that were learnt from `rows`, and counts the rows that reach each
/// rule of a decision list. It refits once, on a part of the rows, and takes no seed. Too few
/// rows, and a pure cover that is far smaller than its table, are left with the raw estimate.
void calibrate(RuleSet& rules, const Table& table, RowSpan rows, const Refit& refit);

/// Sets the highest threshold at which the rules should find the share `recall` of the positive
/// class among new rows, by its scores out of fold. Calibrate first. `table` has the
/// rules' classes, so under a target it is the one against the rest. An OptionError without a
/// positive class.
void choose_threshold(RuleSet& rules, const Table& table, RowSpan rows, const Refit& refit,
                      double recall);

}  // namespace aq
