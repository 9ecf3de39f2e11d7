#pragma once

#include <string>
#include <vector>

#include "aq/rules/rule_set.hpp"

namespace aq {

/// The comments of a rule file, which tell a reader what its kind of rule means.
class Commentary {
 public:
  explicit Commentary(const RuleSet& rules);

  /// Whole lines.
  std::string legend() const;
  /// Without its `#`.
  std::string on_rule(const Rule& rule) const;
  /// To follow on_rule.
  std::string held_out(const Rule& rule, const Coverage& coverage) const;
  /// Whole lines; none unless the rules are a scorecard.
  std::string table_of_totals() const;

 private:
  std::string on_risk(const Rule& rule) const;

  const RuleSet& rules_;
  std::vector<double> shares_;
  /// For a risk model, the class at risk.
  std::optional<Code> positive_;
  std::string positive_name_;
};

}  // namespace aq
