#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "aq/rules/condition.hpp"
#include "aq/table/schema.hpp"

namespace aq {

/// `[right of matched]`: the rows that a rule matches, and those of them in its class.
struct Coverage {
  std::size_t right = 0;
  std::size_t matched = 0;

  bool operator==(const Coverage&) const = default;
};

struct Rule {
  /// The n of `Rn`. It stays with the rule when others are deleted.
  std::size_t number = 0;
  std::vector<Condition> conditions;
  Code decision = 0;
  Coverage coverage;
  /// Replaces the vote that the voting scheme would derive from the coverage.
  std::optional<double> weight;
  /// Stated only where it is not the number of conditions.
  std::optional<std::size_t> specificity;
  /// In a decision list, its coverage of the rows that no earlier rule took.
  std::optional<Coverage> decided;

  std::size_t stated_specificity() const { return specificity.value_or(conditions.size()); }
  bool operator==(const Rule&) const = default;
};

enum class Scheme : std::uint8_t {
  lers,       ///< Strength x specificity, with partial matching.
  precision,  ///< Each matching rule adds its Laplace precision.
  aq,         ///< AQ15's estimate of probability.
  first,      ///< A decision list.
  odds,       ///< An additive model: each class's base plus its matching rules' log-odds.
};

struct Voting {
  Scheme scheme = Scheme::lers;
  // The four switches of LERS's rule checker.
  bool matching_factor = true;
  bool specificity = true;
  bool support = true;
  bool conditional_probability = false;

  bool operator==(const Voting&) const = default;
};

/// Turns r, the votes' raw estimate for the class that they favour, into the probability
/// sigmoid(slope x logit(r) + intercept + prior x logit(that class's share of the training rows)).
struct Correction {
  double slope = 1;
  double intercept = 0;
  double prior = 0;

  bool operator==(const Correction&) const = default;
};

/// What rows that the rules did not see showed of their votes, for each way of matching.
struct Calibration {
  Correction complete;
  Correction partial;
  /// In proportion to each class's probability where no rule matches. Empty: not measured.
  std::vector<double> unmatched;

  bool operator==(const Calibration&) const = default;
};

/// What a column held in training. It serves only to warn of new rows that are unlike those.
struct Usual {
  std::string attribute;
  /// For a number, from its first decile to its last.
  std::optional<std::pair<double, double>> range;
  /// The share of its cells that were missing.
  double missing = 0;

  bool operator==(const Usual&) const = default;
};

/// The whole model: everything here is printed in the rule file, and nothing else affects a
/// prediction.
struct RuleSet {
  /// The attributes that the rules use, with the values and classes of the training rows.
  Schema schema;
  /// Training rows in each class.
  std::vector<std::size_t> class_sizes;
  /// For each class, what missing it costs; it multiplies the class's support, or under
  /// Scheme::odds its odds. Empty: all 1.
  std::vector<double> costs;
  /// Under Scheme::odds, each class's support before any rule votes. Empty: all 0.
  std::vector<double> bases;
  Voting voting;
  Calibration calibration;
  std::vector<Rule> rules;
  Code otherwise = 0;
  /// One of two classes, if the other stands for all the rest.
  std::optional<Code> target;
  /// The class of interest, where it is stated.
  std::optional<Code> positive;
  /// The positive class is predicted from this probability up, and never below it, whatever the
  /// votes, the costs and `otherwise` say.
  std::optional<double> threshold;
  /// For a scorecard, under Scheme::odds: the log-odds that a weight of 1 stands for.
  std::optional<double> point_worth;
  /// The rules were made to fit the rows that they count, so their precision there says nothing.
  bool exact_cover = false;
  std::vector<Usual> usual;
  /// Under Scheme::odds, for rules from a file of version 1: weights are rounded to votes as they
  /// were then, since that rounding decides between sums that are equal.
  bool has_version_1_votes = false;

  std::size_t condition_count() const {
    std::size_t count = 0;
    for (const Rule& rule : rules) count += rule.conditions.size();
    return count;
  }
  /// The values that the conditions list.
  std::size_t value_count() const;
  /// The sum of the class sizes. It is 0 for rules from LERS, whose files tell neither those nor
  /// the values that no rule names.
  std::size_t training_rows() const;
  /// `Rn`; a rule without a number goes by its place.
  std::string label(std::size_t rule) const;

  bool operator==(const RuleSet&) const = default;
};

/// Under a target, the class that stands for all others.
inline std::optional<Code> rest_class(const RuleSet& rules) {
  return rules.target.transform([](Code target) { return 1 - target; });
}

/// The stated class of interest, else the target, else the rarer of two (the later, of equals).
std::optional<Code> positive_class(const RuleSet& rules);

/// For each attribute of the schema, whether some rule tests it.
std::vector<bool> used_attributes(const RuleSet& rules);

/// Gives each rule the number of its place, from 1.
void renumber(RuleSet& rules);

/// Leaves in the schema only the attributes that some rule tests, in their order.
void drop_unused_attributes(RuleSet& rules);

}  // namespace aq
