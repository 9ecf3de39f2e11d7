#include "aq/rules/confidence.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace aq {
namespace {

constexpr double least_stated_doubt = 0.001;

double prior(const RuleSet& rules, Code decision) {
  const std::vector<std::size_t>& sizes = rules.class_sizes;
  const std::size_t cases = std::accumulate(sizes.begin(), sizes.end(), std::size_t{0});
  return static_cast<double>(sizes[decision] + 1) / static_cast<double>(cases + sizes.size());
}

/// The winner's share of the positive support.
double vote_share(const Tally& tally) {
  Vote total = 0;
  for (const Vote support : tally.supports) total += std::max<Vote>(support, 0);
  const Vote own = tally.supports[tally.decision];
  return own > 0 ? static_cast<double>(own) / static_cast<double>(total) : 0.5;
}

/// The winner's probability in the additive model. Costs move the decision, not the probabilities.
double softmax(const RuleSet& rules, const Tally& tally) {
  const Vote own = tally.supports[tally.decision];
  double total = 0;
  for (Code code = 0; code < tally.supports.size(); ++code) {
    const double lead = static_cast<double>(tally.supports[code] - own) / tally.unit;
    total += (code == tally.decision ? 1 : std::exp(lead)) / class_cost(rules, code);
  }
  return 1 / (class_cost(rules, tally.decision) * total);
}

double raw_estimate(const RuleSet& rules, const Tally& tally) {
  if (rules.voting.scheme == Scheme::odds) return softmax(rules, tally);
  if (tally.match == Match::none) return prior(rules, tally.decision);
  const double share = vote_share(tally);
  if (tally.match == Match::partial) return (share + 0.5) / 2;
  return share * tally.precision;
}

}  // namespace

double estimate_confidence(const RuleSet& rules, const Tally& tally) {
  const auto bounded = [](double p) {
    return std::clamp(p, least_stated_doubt, 1 - least_stated_doubt);
  };
  const double raw = bounded(raw_estimate(rules, tally));
  const Correction& calibration = rules.calibration.complete;
  if (calibration == Correction{}) return raw;
  const double log_odds = calibration.slope * std::log(raw / (1 - raw)) + calibration.intercept;
  return bounded(1 / (1 + std::exp(-log_odds)));
}

}  // namespace aq
