#pragma once

#include <optional>
#include <span>
#include <vector>

#include "aq/rules/rule_set.hpp"

// Rules know attributes, values and classes by name. These tie the names to a table's codes.

namespace aq {

/// For each of `from`'s values, its code in `to`, or Cell::unseen. A value without its exact
/// spelling there matches one that differs only in letter case, if that one has no exact match.
std::vector<Code> match_values(const Attribute& from, const Attribute& to);

/// As match_values, but the values that `to` lacks are added to it.
std::vector<Code> absorb_values(const Attribute& from, Attribute& to);

/// For each attribute of `from`, the index of its namesake in `to`, or Cell::unseen.
std::vector<Code> match_attributes(const Schema& from, const Schema& to);

/// Which prediction is right for each of a table's classes: its namesake, else the `rest` class.
class AnswerKey {
 public:
  AnswerKey() = default;
  AnswerKey(const Attribute& predicted, std::optional<Code> rest, const Attribute& actual);
  AnswerKey(const RuleSet& rules, const Attribute& actual)
      : AnswerKey(rules.schema.decision, rest_class(rules), actual) {}

  /// `right` has the answer for each class, and `rest` that for any other.
  AnswerKey(std::vector<Code> right, Code rest);

  /// `actual` may be Cell::unseen, and so is the answer where no prediction is right.
  Code operator()(Code actual) const { return actual < right_.size() ? right_[actual] : rest_; }

 private:
  std::vector<Code> right_;
  Code rest_ = Cell::unseen;
};

/// One schema to read cases by for all the rule sets: every attribute, value and class of theirs.
/// Throws a DataError if they differ in their decision or in how cells are to be read.
Schema common_schema(std::span<const RuleSet> sets);

}  // namespace aq
