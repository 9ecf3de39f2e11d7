#include "aq/rules/probability.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace aq {
namespace {

void normalise(std::span<double> amounts) {
  const double total = std::ranges::fold_left(amounts, 0.0, std::plus{});
  for (double& amount : amounts) amount /= total;
}

/// Each class's share of exp(support), where the `favourite` has most.
void softmax(std::span<const Vote> supports, double unit, Code favourite,
             std::span<double> shares) {
  for (Code code = 0; code < supports.size(); ++code) {
    const Vote lead = supports[code] - supports[favourite];
    shares[code] = lead == 0 ? 1 : std::exp(static_cast<double>(lead) / unit);
  }
  normalise(shares);
}

}  // namespace

std::vector<double> class_priors(const RuleSet& rules) {
  std::vector<double> priors(rules.class_sizes.begin(), rules.class_sizes.end());
  for (double& prior : priors) ++prior;
  normalise(priors);
  return priors;
}

double rule_precision(const Rule& rule) {
  const auto [right, matched] = rule.decided.value_or(rule.coverage);
  const double doubt = 1 + 0.5 * static_cast<double>(rule.conditions.size());
  return (static_cast<double>(right) + doubt / 2) / (static_cast<double>(matched) + doubt);
}

std::vector<double> unmatched_probabilities(const RuleSet& rules) {
  std::vector<double> probabilities = rules.calibration.unmatched;
  if (probabilities.empty()) {
    if (rules.voting.scheme != Scheme::odds) return class_priors(rules);
    probabilities = rules.bases;
    probabilities.resize(rules.class_sizes.size());
    const double highest = std::ranges::max(probabilities);
    for (double& base : probabilities) base = std::exp(base - highest);
  }
  normalise(probabilities);
  return probabilities;
}

std::vector<double> first_match_probabilities(const RuleSet& rules, std::size_t rule) {
  const Rule& first = rules.rules[rule];
  std::vector<Vote> supports(rules.class_sizes.size());
  supports[first.decision] = 1;
  std::vector<double> probabilities(supports.size());
  Estimator(rules).estimate(Match::complete, supports, 1, first.decision, rule_precision(first),
                            probabilities);
  return probabilities;
}

Estimator::Estimator(const RuleSet& rules)
    : by_odds_(rules.voting.scheme == Scheme::odds),
      calibration_(rules.calibration),
      is_plain_softmax_(by_odds_ && calibration_ == Calibration{}),
      priors_(class_priors(rules)),
      prior_logits_(priors_.size()),
      unmatched_(unmatched_probabilities(rules)) {
  if (priors_.size() > 1) std::ranges::transform(priors_, prior_logits_.begin(), logit);
}

RawEstimate Estimator::estimate(Match match, std::span<const Vote> supports, double unit,
                                Code favourite, double precision,
                                std::span<double> probabilities) const {
  if (match == Match::none || supports.size() == 1 || (!by_odds_ && supports[favourite] <= 0)) {
    std::ranges::copy(unmatched_, probabilities.begin());
    return {favourite};
  }
  double raw = 0;
  if (by_odds_) {
    softmax(supports, unit, favourite, probabilities);
    raw = probabilities[favourite];
  } else {
    std::ranges::transform(supports, probabilities.begin(),
                           [](Vote support) { return std::max<Vote>(support, 0); });
    normalise(probabilities);
    const double share = probabilities[favourite];
    raw = match == Match::partial ? (share + 0.5) / 2 : share * precision;
  }
  const RawEstimate estimate{favourite, std::clamp(raw, least_doubt, 1 - least_doubt)};
  if (!is_plain_softmax_) {
    calibrate(estimate, match == Match::partial ? calibration_.partial : calibration_.complete,
              probabilities);
  }
  return estimate;
}

void Estimator::calibrate(RawEstimate raw, const Correction& correction,
                          std::span<double> shares) const {
  const double own =
      correction == Correction{}
          ? raw.probability
          : sigmoid(correction.slope * logit(raw.probability) + correction.intercept +
                    correction.prior * prior_logits_[raw.favourite]);
  double rivals = 0;
  for (Code code = 0; code < shares.size(); ++code) {
    shares[code] = code == raw.favourite ? 0 : shares[code] + rival_prior * priors_[code];
    rivals += shares[code];
  }
  const double scale = (1 - own) / rivals;
  for (double& share : shares) share *= scale;
  shares[raw.favourite] = own;
}

}  // namespace aq
