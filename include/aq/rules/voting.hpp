#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "aq/rules/rule_set.hpp"

// What each rule's vote is worth. The classifier and the SQL export both take their integers from
// here, so that they break ties alike.

namespace aq {

inline constexpr std::array<std::pair<std::string_view, Scheme>, 5> scheme_names = {
    {{"lers", Scheme::lers},
     {"precision", Scheme::precision},
     {"aq", Scheme::aq},
     {"first", Scheme::first},
     {"odds", Scheme::odds}}};

inline std::string_view scheme_name(Scheme scheme) {
  return scheme_names[static_cast<std::size_t>(scheme)].first;
}

/// Each name turns its switch from the default, in the rule file and as an option.
inline constexpr std::array<std::pair<std::string_view, bool Voting::*>, 4> lers_switches = {
    {{"no-matching-factor", &Voting::matching_factor},
     {"no-specificity", &Voting::specificity},
     {"no-support", &Voting::support},
     {"conditional-probability", &Voting::conditional_probability}}};

/// A fixed-point amount of support.
using Vote = std::int64_t;

struct RuleVote {
  /// When all conditions hold. Only a stated weight can make it less than 1.
  Vote complete = 0;
  /// LERS's partial matching with its matching factor: what each condition that holds adds.
  Vote per_condition = 0;
};

struct Votes {
  /// Costs are included, except under Scheme::odds.
  std::vector<RuleVote> rules;
  /// By class, its support before any rule votes: 0, or under Scheme::odds its base + ln(its cost).
  std::vector<Vote> bases;
  /// The Vote that stands for 1. It is small enough that no support times the number of classes
  /// overflows.
  double unit = 1;
};

Votes rule_votes(const RuleSet& rules);

/// The classes from the one that wins every tie to the one that wins none: larger training classes
/// first, then as listed.
std::vector<Code> tie_order(const RuleSet& rules);

/// Whether a class's support is its best rule's vote, and not the sum of its rules' votes.
inline bool best_rule_decides(const Voting& voting) {
  return voting.scheme == Scheme::lers && !voting.support;
}

inline bool has_partial_matching(const Voting& voting) {
  return voting.scheme == Scheme::lers || voting.scheme == Scheme::aq;
}

inline double class_cost(const RuleSet& rules, Code decision) {
  return rules.costs.empty() ? 1 : rules.costs[decision];
}

inline double class_base(const RuleSet& rules, Code decision) {
  return rules.bases.empty() ? 0 : rules.bases[decision];
}

/// Makes the rules vote as asked. Weights, bases and calibration were fitted for one scheme, and
/// go if it changes.
void override_voting(RuleSet& rules, const Voting& voting);

/// AQ15's score of each rule when it matches: the share of all training cases that it gets right.
std::vector<double> aq_scores(const RuleSet& rules);

/// What AQ15 multiplies a score by for a condition that fails: values allowed / values in the
/// domain. A number's domain is the two or three ranges that the condition's thresholds make.
double aq_allowance(const Attribute& attribute, const Condition& condition);

/// `scale` x -ln(1 - score). Adding these ranks classes as combining scores by a + b - ab does.
Vote aq_vote(double score, double scale);

}  // namespace aq
