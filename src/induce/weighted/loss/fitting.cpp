#include "induce/weighted/loss/fitting.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace aq::weighted {
namespace {

/// How much two rules overlap is judged on about this many words of cases.
constexpr std::size_t words_for_overlap = 128;
/// Far from the optimum the curvature misleads, so no weight moves further than this at once.
constexpr double longest_move = 3;
constexpr std::size_t most_steps = 12;
constexpr double least_curvature = 1e-9;

double penalised_deviance(Odds& odds, std::span<const WeightedRule> rules, double ridge) {
  double deviance = odds.measure().deviance;
  for (const WeightedRule& rule : rules) deviance += ridge * rule.weight * rule.weight;
  return deviance;
}

void move_weights(Odds& odds, std::span<WeightedRule> rules, std::span<const double> step,
                  double length) {
  odds.shift_base(length * step[0]);
  for (std::size_t i = 0; i < rules.size(); ++i) {
    odds.shift(*rules[i].rows, length * step[i + 1]);
    rules[i].weight += length * step[i + 1];
  }
}

}  // namespace

Curvatures::Curvatures(const TrainingSet& cases, const Odds& odds,
                       std::span<const WeightedRule> rules, double ridge)
    : gradients_(rules.size() + 1), matrix_(size() * size()), factor_(matrix_.size()) {
  const std::size_t stride = std::max<std::size_t>(words_for(cases.size()) / words_for_overlap, 1);
  const auto rows = [&](std::size_t i) -> const RowSet& {
    return i == 0 ? cases.all() : *rules[i - 1].rows;
  };
  // Scales the sampled overlaps so that each weight has its exact curvature.
  std::vector<double> scales(size(), 1);
  for (std::size_t i = 0; i < size(); ++i) {
    const Moments own = i == 0 ? odds.errors().moments : odds.moments(rows(i));
    const double sampled =
        stride == 1 ? own.curvature : odds.shared_curvature(rows(i), rows(i), stride);
    scales[i] = sampled > 0 ? std::sqrt(own.curvature / sampled) : 0;
    gradients_[i] = own.gradient - (i == 0 ? 0 : ridge * rules[i - 1].weight);
    double* const row = &matrix_[i * size()];
    row[0] = sampled * scales[i] * scales[0];
    for (std::size_t j = 1; j < i; ++j)
      row[j] = odds.shared_curvature(rows(i), rows(j), stride) * scales[i] * scales[j];
    row[i] = own.curvature + (i == 0 ? 0 : ridge);

    double* const factor = &factor_[i * size()];
    std::copy_n(row, i, factor);
    solve_lower({factor, i}, 0);
    factor[i] = std::sqrt(
        std::max(row[i] - std::inner_product(factor, factor + i, factor, 0.0), least_curvature));
  }
}

/// `x` is 0 before `first`.
void Curvatures::solve_lower(std::span<double> x, std::size_t first) const {
  for (std::size_t i = first; i < x.size(); ++i) {
    const double* const row = &factor_[i * size()];
    x[i] = (x[i] - std::inner_product(row + first, row + i, x.begin() + first, 0.0)) / row[i];
  }
}

std::vector<double> Curvatures::step() const {
  std::vector<double> x = gradients_;
  solve_lower(x, 0);
  for (std::size_t i = size(); i-- > 0;) {
    x[i] /= factor_[i * size() + i];
    for (std::size_t j = 0; j < i; ++j) x[j] -= factor_[i * size() + j] * x[i];
  }
  return x;
}

std::vector<double> Curvatures::own_shares() const {
  std::vector<double> shares(size());
  std::vector<double> x(size());
  for (std::size_t i = 0; i < size(); ++i) {
    std::ranges::fill(x, 0);
    x[i] = 1;
    solve_lower(x, i);
    shares[i] = 1 / std::inner_product(x.begin() + i, x.end(), x.begin() + i, 0.0);
  }
  return shares;
}

double fit_weights(const TrainingSet& cases, Odds& odds, std::span<WeightedRule> rules,
                   double ridge, double tolerance) {
  double deviance = penalised_deviance(odds, rules, ridge);
  for (std::size_t steps = 1;; ++steps) {
    const Curvatures curvatures(cases, odds, rules, ridge);
    const std::vector<double> step = curvatures.step();
    const double promise =
        std::inner_product(step.begin(), step.end(), curvatures.gradients().begin(), 0.0);
    double gained = 0;
    if (promise > tolerance) {
      const double longest =
          std::abs(std::ranges::max(step, {}, [](double x) { return std::abs(x); }));
      double length = std::min(1.0, longest_move / longest);
      move_weights(odds, rules, step, length);
      double now = penalised_deviance(odds, rules, ridge);
      while (now > deviance + tolerance && length > 0.01) {
        length /= 2;
        move_weights(odds, rules, step, -length);
        now = penalised_deviance(odds, rules, ridge);
      }
      gained = deviance - now;
      deviance = now;
    }
    // A step that gains just what it promised has found the loss quadratic, and so its minimum.
    if (gained <= tolerance || std::abs(gained - promise) <= tolerance || steps == most_steps) {
      const std::vector<double> shares = curvatures.own_shares();
      for (std::size_t i = 0; i < rules.size(); ++i)
        rules[i].gain = rules[i].weight * rules[i].weight * shares[i + 1];
      return deviance;
    }
  }
}

}  // namespace aq::weighted
