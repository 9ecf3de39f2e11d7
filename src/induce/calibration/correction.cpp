#include "induce/calibration/correction.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "aq/rules/probability.hpp"

namespace aq {
namespace {

/// Slope, intercept and prior.
using Figures = std::array<double, 3>;
using Curvature = std::array<Figures, 3>;

constexpr Figures uncorrected = {1, 0, 0};
/// Before any trial, each figure is taken to be within about a half of that: 1 / (1/2)^2.
constexpr double stiffness = 4;

/// Gauss-Jordan elimination, which needs no pivoting as the matrix is positive definite.
Figures newton_step(Curvature curvature, Figures gradient) {
  for (std::size_t i = 0; i < gradient.size(); ++i) {
    for (std::size_t row = 0; row < gradient.size(); ++row) {
      if (row == i) continue;
      const double times = curvature[row][i] / curvature[i][i];
      for (std::size_t j = 0; j < gradient.size(); ++j)
        curvature[row][j] -= times * curvature[i][j];
      gradient[row] -= times * gradient[i];
    }
  }
  for (std::size_t i = 0; i < gradient.size(); ++i) gradient[i] /= curvature[i][i];
  return gradient;
}

}  // namespace

Correction fit_correction(std::span<const Trial> trials) {
  if (trials.empty()) return {};
  constexpr int most_steps = 30;
  // From zero, where the curvature is greatest, Newton's steps fall short and do not overshoot.
  Figures figures{};
  for (int step = 0; step < most_steps; ++step) {
    Figures gradient{};
    Curvature curvature{};
    for (std::size_t i = 0; i < figures.size(); ++i) {
      gradient[i] = stiffness * (uncorrected[i] - figures[i]);
      curvature[i][i] = stiffness;
    }
    for (const Trial& trial : trials) {
      const Figures x = {trial.raw, 1, trial.prior};
      const double p = sigmoid(figures[0] * x[0] + figures[1] + figures[2] * x[2]);
#pragma GCC unroll 3
      for (std::size_t i = 0; i < x.size(); ++i) {
        gradient[i] += ((trial.is_right ? 1 : 0) - p) * x[i];
#pragma GCC unroll 3
        for (std::size_t j = 0; j < x.size(); ++j) curvature[i][j] += p * (1 - p) * x[i] * x[j];
      }
    }
    const Figures change = newton_step(curvature, gradient);
    std::ranges::transform(figures, change, figures.begin(), std::plus{});
    if (std::ranges::all_of(change, [](double move) { return std::abs(move) < 0.05; })) break;
  }
  // Adding 0 turns -0 into 0.
  for (double& figure : figures) figure = std::round(100 * figure) / 100 + 0.0;
  return {figures[0], figures[1], figures[2]};
}

}  // namespace aq
