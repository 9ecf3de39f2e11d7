#pragma once

#include <optional>
#include <vector>

#include "aq/rules/rule_set.hpp"

// An additive model of two classes, seen as the risk of the positive one.

namespace aq {

/// Whether the rules have two classes and vote by odds, as the functions below require.
bool is_risk_model(const RuleSet& rules);

/// What a rule multiplies the odds of the positive class by.
double odds_ratio(const RuleSet& rules, const Rule& rule);

/// The positive class's share of the rows that a rule matches, if it matches any.
std::optional<double> risk_among(const RuleSet& rules, const Rule& rule);

/// A scorecard's points for the positive class.
double points_of(const RuleSet& rules, const Rule& rule);

struct RiskOfTotal {
  long total = 0;
  double risk = 0;
  Code decision = 0;
};

/// For each sum of some of a scorecard's points, ascending, what a row with that total gets. Empty
/// unless the points are whole and few, and the risk depends on their total alone.
std::vector<RiskOfTotal> risk_table(const RuleSet& rules);

}  // namespace aq
