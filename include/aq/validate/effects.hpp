#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "aq/rules/rule_set.hpp"
#include "aq/table/cases.hpp"

// What an additive model (Scheme::odds) makes of one attribute, or of two together. These are its
// partial dependences in log-odds, which need no classifying: a rule adds its vote to the levels
// that it accepts, times the share of the rows that meet its other conditions.

namespace aq {

/// Rows that are alike in one attribute: a range, some values, or the missing cells.
struct Level {
  /// Unset for the values that have no level of their own.
  std::optional<Condition> condition;
  std::size_t rows = 0;
  /// In log-odds from the mean over all rows, for each of Effects::classes. Not set in a pair.
  std::vector<double> shifts;
};

struct Effect {
  std::size_t attribute = 0;
  /// Only those that have rows. Ranges ascend, and come first.
  std::vector<Level> levels;
  /// For a number: from `low` to `high` lie all thresholds and nearly all rows, and `histogram`
  /// counts the rows in equal parts of that.
  double low = 0;
  double high = 0;
  std::vector<std::size_t> histogram;
};

/// What two attributes add to one class's log-odds beyond the sum of their own effects.
struct PairEffect {
  Code decision = 0;
  Effect first;
  Effect second;
  /// Both by the level of the first, then by that of the second.
  std::vector<double> shifts;
  std::vector<std::size_t> rows;
  /// The root mean square of the rows' shifts.
  double strength = 0;
};

struct Effects {
  /// The positive one of two classes, or else all.
  std::vector<Code> classes;
  std::size_t rows = 0;
  std::vector<Effect> attributes;
  /// The strongest first.
  std::vector<PairEffect> pairs;
};

/// What each rule adds to the log-odds of its class.
std::vector<double> log_odds_shifts(const RuleSet& rules);

/// The effects of `attributes`, in their order, and the strongest pairs among all. `cases` are
/// coded by the rules' schema.
Effects additive_effects(const RuleSet& rules, const Cases& cases,
                         std::span<const std::size_t> attributes);

}  // namespace aq
