#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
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

enum class Match : std::uint8_t { complete, partial, none };

/// `complete`, `partial` or `default`.
std::string_view match_name(Match match);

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

/// The votes as they would be without costs, from which probabilities and reasons come. Under
/// Scheme::odds they differ from rule_votes only in their bases.
Votes plain_votes(const RuleSet& rules);

/// One of the numbers whose product is a rule's vote.
struct Factor {
  enum Kind : std::uint8_t {
    weight,
    strength,
    probability,  ///< Right / matched.
    specificity,
    precision,  ///< Laplace's.
    log_odds,
  };

  Kind kind = weight;
  double value = 1;
};

/// The one or two factors of a complete match, before costs. Scheme::aq has aq_scores instead.
std::pair<Factor, std::optional<Factor>> vote_factors(const Rule& rule, const Voting& voting);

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
/// go if it changes, as does a threshold. A rule whose weight spoke against its class under
/// Scheme::odds then speaks for the other of two classes, or is dropped.
void override_voting(RuleSet& rules, const Voting& voting);

/// AQ15's score of each rule when it matches: the share of all training cases that it gets right.
std::vector<double> aq_scores(const RuleSet& rules);

/// What AQ15 multiplies a score by for a condition that fails: values allowed / values in the
/// domain. A number's domain is the two or three ranges that the condition's thresholds make.
double aq_allowance(const Attribute& attribute, const Condition& condition);

/// `scale` x -ln(1 - score). Adding these ranks classes as combining scores by a + b - ab does.
Vote aq_vote(double score, double scale);

}  // namespace aq
