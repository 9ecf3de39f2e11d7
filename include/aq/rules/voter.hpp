#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "aq/rules/matcher.hpp"
#include "aq/rules/probability.hpp"
#include "aq/rules/weight_sums.hpp"

namespace aq {

/// What one rule gave its class for one case.
struct Ballot {
  /// An index into the rule set's rules.
  std::uint32_t rule = 0;
  Vote vote = 0;
};

/// How one rule set decided one case. Classes are the rule set's own.
struct Tally {
  Code decision = 0;
  Match match = Match::none;
  /// By class.
  std::span<const Vote> supports;
  /// The Vote that stands for 1.
  double unit = 1;
  /// The rules that voted, for any class, in the file's order. In a decision list, the first only.
  std::span<const Ballot> fired;
  /// The class that the votes alone decide, which only a threshold overrules.
  Code elected = 0;
  /// By class.
  std::span<const double> probabilities;
  RawEstimate raw;
  /// Under Scheme::odds, the few matching rules with the largest weights, the largest first.
  std::span<const std::uint32_t> heaviest;
};

/// One rule set, ready to classify by its own voting.
class Voter {
 public:
  /// `coding` is the schema that cases will be coded by.
  Voter(RuleSet rules, const Schema& coding);

  const RuleSet& rules() const { return rules_; }
  const Matcher& matcher() const { return matcher_; }

  /// A tally lasts only for the call.
  using Listener = std::function<void(std::size_t row, const Tally&)>;

  /// Tallies the cases from `first` up to `last`, in order. Unless `with_ballots`, `fired` may be
  /// left empty, which is quicker.
  void tally(const Cases& cases, std::size_t first, std::size_t last, const Listener& listener,
             bool with_ballots = true) const;

 private:
  class Count;

  RuleSet rules_;
  Matcher matcher_;
  Votes votes_;
  /// Only where there are costs.
  std::optional<Votes> plain_votes_;
  /// Only under Scheme::odds, where they serve with costs and without.
  WeightSums sums_;
  Estimator estimator_;
  std::vector<Code> tie_order_;
  /// By rule, apart from the rules so that they stay in the cache.
  std::vector<Code> decisions_;
  std::vector<double> precisions_;
  /// For `voting aq`: by rule, and by condition of all rules.
  std::vector<double> scores_;
  std::vector<double> allowances_;
};

}  // namespace aq
