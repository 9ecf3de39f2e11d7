#pragma once

#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

#include "aq/rules/voting.hpp"

// From votes to one probability for each class. Costs play no part, so the votes are plain_votes.
// docs/formats.md has the formula; the SQL export takes its constants from here.

namespace aq {

/// The raw estimate stays this far from 0 and 1.
inline constexpr double least_doubt = 1e-6;
/// What a rival's prior counts for beside its share of the support.
inline constexpr double rival_prior = 0.1;

inline double logit(double p) { return std::log(p / (1 - p)); }
inline double sigmoid(double log_odds) { return 1 / (1 + std::exp(-log_odds)); }

/// A positive figure cut down to a few `digits`, so that the rule file states it briefly.
inline double leading_digits(double figure, int digits) {
  const double scale = std::pow(10, digits - 1 - std::floor(std::log10(figure)));
  return std::floor(figure * scale) / scale;
}

/// Each class's share of the training rows, with one row added to each.
std::vector<double> class_priors(const RuleSet& rules);

/// The precision, shrunk towards a half, the more so the more conditions were chosen to fit the
/// rule's rows. In a decision list it is that on the rows which reach the rule, if they are known.
double rule_precision(const Rule& rule);

/// The probabilities where no rule matches.
std::vector<double> unmatched_probabilities(const RuleSet& rules);

/// The probabilities where this is the first rule of a decision list to match.
std::vector<double> first_match_probabilities(const RuleSet& rules, std::size_t rule);

/// What the votes say of one case before they are calibrated.
struct RawEstimate {
  /// The class with most support.
  Code favourite = 0;
  /// Its probability; 0 where the votes say nothing, as if no rule matched.
  double probability = 0;
};

class Estimator {
 public:
  explicit Estimator(const RuleSet& rules);

  /// Sets each class's probability. `precision` is the best rule_precision among the favourite's
  /// rules that match completely.
  RawEstimate estimate(Match match, std::span<const Vote> supports, double unit, Code favourite,
                       double precision, std::span<double> probabilities) const;

 private:
  /// `shares` of the support become probabilities.
  void calibrate(RawEstimate raw, const Correction& correction, std::span<double> shares) const;

  bool by_odds_;
  Calibration calibration_;
  bool is_plain_softmax_;
  std::vector<double> priors_;
  std::vector<double> prior_logits_;
  std::vector<double> unmatched_;
};

}  // namespace aq
