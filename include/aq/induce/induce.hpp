#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "aq/core/monitor.hpp"
#include "aq/rules/negation.hpp"
#include "aq/rules/rule_set.hpp"
#include "aq/table/table.hpp"

namespace aq {

enum class RuleLearner : std::uint8_t { aq, lem2 };

enum class Mode : std::uint8_t {
  exact,      ///< A complete and consistent cover.
  compact,    ///< A few rules whose weights add up as log-odds.
  ensemble,   ///< Many such rules, from boosting.
  scorecard,  ///< For two classes: a few single conditions with whole points.
};

/// How an exact AQ cover gets from a seed to a rule.
enum class StarMethod : std::uint8_t {
  textbook,  ///< The published star, with negatives in table order. It draws nothing at random.
  beam,      ///< A faster search that draws its negatives, tries more selectors and refines rules.
};

/// What to cover where cases that no selector tells apart differ in decision.
enum class Conflicts : std::uint8_t {
  majority,  ///< The group goes to its commonest class.
  certain,   ///< Each concept's lower approximation.
  possible,  ///< Each concept's upper approximation.
  probable,  ///< Each concept's probabilistic approximation: the groups that it has enough of.
};

struct InduceOptions {
  RuleLearner learner = RuleLearner::aq;
  Mode mode = Mode::exact;
  /// Complexes that a star keeps or, in a weighted mode, first conditions that a search tries; 0 is
  /// unlimited. Unset: the mode's own default.
  std::optional<std::size_t> maxstar;
  /// For an exact cover. Unset: the textbook's if `maxstar` is set or the table is tiny.
  std::optional<StarMethod> star;
  Negation negation = Negation::automatic;
  Conflicts conflicts = Conflicts::majority;
  /// For Conflicts::probable: the least share of a group that the concept must have, in (0, 1].
  double conflict_probability = 0.5;

  /// Hard limits, for the weighted modes: all but `exact`.
  std::optional<std::size_t> max_rules;
  std::optional<std::size_t> max_conditions;
  std::size_t min_strength = 1;
  /// Compact: scales the price of a rule and of a condition. More gives fewer rules.
  double simplicity = 1;
  /// Ensemble: the runs of boosting that are averaged. Unset: 5, and fewer on a large table.
  std::optional<std::size_t> covers;

  /// Describe this class against the rest.
  std::optional<std::string> target;
  /// Weigh classes as if they were equally common.
  bool balance = false;
  /// What missing a class costs, by class name; 1 for those not named.
  std::vector<std::pair<std::string, double>> costs;

  /// Unset: the voting that the mode's rules are made for.
  std::optional<Voting> voting;
  /// AQ15's truncation: drop the rules that alone cover at most this many cases.
  std::optional<std::size_t> truncate;
  std::uint64_t seed = 1;

  /// The class of interest. Unset: the target, else the rarer of two.
  std::optional<std::string> positive;
  /// Sets the threshold at which the rules should find this share of the positive class.
  std::optional<double> recall;
  /// Weighted modes, two classes: the positive class's probability may only rise, or only fall,
  /// with these columns. Names come singly or in comma-separated lists.
  std::vector<std::string> increasing;
  std::vector<std::string> decreasing;
};

/// The voting that rules learnt with these options are made for.
Voting default_voting(const InduceOptions& options);

/// The positive class, if one is named; else the target; else the rarer of two classes in `rows`,
/// or of equals the one that they show later. With a target, `table` is that against the rest.
std::optional<Code> class_of_interest(const Table& table, RowSpan rows,
                                      const InduceOptions& options);

/// Learns rules from `rows`, exactly as from a table that holds those rows alone.
RuleSet induce_rules(const Table& table, RowSpan rows, const InduceOptions& options = {},
                     const Monitor& monitor = {});

}  // namespace aq
