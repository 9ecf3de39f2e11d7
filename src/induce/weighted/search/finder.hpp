#pragma once

#include <cstddef>
#include <limits>
#include <vector>

#include "induce/weighted/search/conjunction.hpp"

namespace aq::weighted {

/// What the parts of a rule cost, in deviance.
struct RulePrices {
  /// Each further attribute costs this more than the first: there are so many more to choose from.
  float interaction = 0;
  /// Its `end` is the price of any term.
  Prices terms;

  float of(const TrainingSet& cases, std::span<const Term> rule) const;
};

struct Candidate {
  Conjunction terms;
  /// That of its weight.
  Trend sign = Trend::rising;
  /// About the deviance that it would gain, less its price.
  float profit = -std::numeric_limits<float>::infinity();
};

/// Looks for single rules that fit a sample of errors.
class RuleFinder {
 public:
  RuleFinder(const Bins& bins, const RuleLimits& limits) : bins_(bins), limits_(limits) {}

  /// The sample must outlive the calls that follow.
  void look_at(const ErrorSample& sample, const RulePrices& prices);

  /// Adds the rules that grow from the best single conditions; with a later `attempt`, from the
  /// next best.
  void grow(Trend sign, std::size_t attempt, std::vector<Candidate>& found);

  /// Adds, drops and replaces terms while that raises the profit.
  Candidate polish(Conjunction terms, Trend sign);

  /// Only adds terms.
  Candidate specialise(Conjunction terms, Trend sign);

  /// Moves each end of a range to the best place near it, where that is inside a bin.
  void sharpen(Candidate& rule);

  /// Splits the cases again and again whether that pays or not, and polishes the best split that
  /// turns up. This finds attributes that tell nothing one by one, as in a parity. It draws
  /// a sample of its own, and raises the price of a term.
  Candidate probe(Odds& odds, RulePrices prices, bool either_sign, ErrorSample& sample,
                  Random& random);

 private:
  struct Step {
    Cut cut;
    float profit = 0;
  };

  const Histogram& histogram_of(std::span<const Term> terms);
  Step best_step(const Histogram& histogram, std::span<const Term> terms, Trend sign);
  void take(const Histogram& histogram, const Step& step, Candidate& rule);
  Candidate appraised(Conjunction terms, Trend sign);
  void extend(Candidate& rule);
  bool revise(Candidate& rule, std::size_t settled);
  void sharpen_end(std::span<const Term> others, Term& end, Trend sign);
  void narrow_sample(std::span<const Term> terms);
  void descend(Conjunction& path, const RowSet& rows, bool either_sign, Candidate& best);

  const Bins& bins_;
  const RuleLimits& limits_;
  const ErrorSample* sample_ = nullptr;
  RulePrices prices_;
  Contrast contrast_;
  CutSearch cuts_;
  Histogram root_;
  bool has_root_ = false;
  Histogram histogram_;
  RowSet rows_;
};

}  // namespace aq::weighted
