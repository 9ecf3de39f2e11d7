#pragma once

#include <span>
#include <vector>

#include "aq/rules/rule_set.hpp"
#include "aq/table/classes.hpp"

// Rules know attributes, values and classes by name. These tie the names to a table's codes.

namespace aq {

/// For each of `from`'s values, its code in `to`, or Cell::unseen. A value without its exact
/// spelling there matches one that differs only in letter case, if that one has no exact match.
std::vector<Code> match_values(const Attribute& from, const Attribute& to);

/// As match_values, but the values that `to` lacks are added to it.
std::vector<Code> absorb_values(const Attribute& from, Attribute& to);

/// For each attribute of `from`, the index of its namesake in `to`, or Cell::unseen.
std::vector<Code> match_attributes(const Schema& from, const Schema& to);

/// For each of a table's `actual` classes, the class of the rules' `decision` that is right for
/// it: its namesake, else the rest class, else Cell::unseen.
std::vector<Code> right_classes(const Attribute& decision, const Attribute& actual);

/// One schema to read cases by for all the rule sets: every attribute, value and class of theirs.
/// Throws a DataError if they differ in their decision or in how cells are to be read.
Schema common_schema(std::span<const RuleSet> sets);

}  // namespace aq
