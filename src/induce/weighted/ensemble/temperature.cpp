#include "induce/weighted/ensemble/temperature.hpp"

#include <algorithm>
#include <cmath>

namespace aq::weighted {
namespace {

/// As curvature: the slope is taken to be within about a quarter of 1 until the cases say
/// otherwise.
constexpr double trust_in_one = 16;
constexpr int most_passes = 6;
/// So many scores settle one slope well enough.
constexpr std::size_t most_scores = 60'000;

struct Scored {
  std::size_t concept_index;
  double weight;
};

/// Sums over the cases, at one temperature.
struct Expected {
  std::vector<double> sizes;
  Moments slope;
};

Expected expect(std::span<const Scored> cases, std::span<const float> scores,
                const Temperature& temperature) {
  const std::size_t width = temperature.offsets.size();
  Expected sums{std::vector<double>(width)};
  std::vector<float> odds(width);
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const std::span own = scores.subspan(i * width, width);
    double total = 0;
    double mean = 0;
    double square = 0;
    for (std::size_t k = 0; k < width; ++k) {
      odds[k] = std::exp(static_cast<float>(temperature.slope * own[k] + temperature.offsets[k]));
      total += odds[k];
      mean += odds[k] * own[k];
      square += odds[k] * own[k] * own[k];
    }
    const double weight = cases[i].weight;
    for (std::size_t k = 0; k < width; ++k) sums.sizes[k] += weight * odds[k] / total;
    mean /= total;
    sums.slope.gradient += weight * (own[cases[i].concept_index] - mean);
    sums.slope.curvature += weight * (square / total - mean * mean);
  }
  return sums;
}

}  // namespace

Temperature fit_temperature(std::span<const HeldOut* const> parts, std::size_t concepts) {
  std::size_t count = 0;
  for (const HeldOut* part : parts) count += part->strengths.size();
  const std::size_t stride = count / most_scores + 1;
  std::vector<Scored> cases;
  std::vector<float> scores;
  for (const HeldOut* part : parts) {
    for (std::size_t i = 0; i < part->concepts.size(); i += stride) {
      cases.push_back({part->concepts[i], part->weights[i]});
      const auto own = std::span(part->strengths).subspan(i * concepts, concepts);
      const float highest = std::ranges::max(own);
      for (const float strength : own) scores.push_back(std::log(strength / highest));
    }
  }
  Temperature temperature{1, std::vector<double>(concepts)};
  if (cases.empty()) return temperature;

  // Scores are taken from the concepts' mean shares, so that the slope hardly moves those.
  const std::vector<double> sizes = expect(cases, scores, temperature).sizes;
  std::vector<double> centres(concepts);
  std::ranges::transform(sizes, centres.begin(), [](double size) { return std::log(size + 1e-9); });
  for (std::size_t i = 0; i < scores.size(); ++i)
    scores[i] -= static_cast<float>(centres[i % concepts]);
  temperature.offsets = centres;
  for (int turn = 1;; ++turn) {
    const Expected sums = expect(cases, scores, temperature);
    double moved = 0;
    for (std::size_t k = 0; k < concepts; ++k) {
      const double step = std::log((sizes[k] + 1e-9) / (sums.sizes[k] + 1e-9));
      temperature.offsets[k] += step;
      moved = std::max(moved, std::abs(step));
    }
    const double step = (sums.slope.gradient - trust_in_one * (temperature.slope - 1)) /
                        (sums.slope.curvature + trust_in_one);
    if (turn == most_passes || std::max(moved, std::abs(step)) < 0.01) break;
    // The last turns only mend the offsets.
    if (turn + 2 < most_passes) temperature.slope = std::clamp(temperature.slope + step, 0.25, 2.0);
  }
  for (std::size_t k = 0; k < concepts; ++k)
    temperature.offsets[k] -= temperature.slope * centres[k];
  return temperature;
}

}  // namespace aq::weighted
