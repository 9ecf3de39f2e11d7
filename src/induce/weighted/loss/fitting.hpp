#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "induce/weighted/loss/odds.hpp"
#include "induce/weighted/search/conjunction.hpp"

namespace aq::weighted {

struct WeightedRule {
  Conjunction terms;
  /// The cases that it matches. Trial copies of a rule share them.
  std::shared_ptr<const RowSet> rows;
  Coverage coverage;
  double weight = 0;
  /// About the deviance that dropping it would cost, once the other weights had made up for it.
  double gain = 0;
};

/// The step of Newton's method for one weight, from 0.
inline double newton_step(Moments moments, double ridge) {
  return moments.gradient / (moments.curvature + ridge);
}

/// The curvature of the log-likelihood between each two weights, the base's first.
class Curvatures {
 public:
  Curvatures(const TrainingSet& cases, const Odds& odds, std::span<const WeightedRule> rules,
             double ridge);

  std::size_t size() const { return gradients_.size(); }
  double at(std::size_t i, std::size_t j) const {
    return matrix_[std::max(i, j) * size() + std::min(i, j)];
  }
  std::span<const double> gradients() const { return gradients_; }

  /// Newton's step for all weights together.
  std::vector<double> step() const;
  /// The curvature along each weight when the others follow it.
  std::vector<double> own_shares() const;

 private:
  void solve_lower(std::span<double> x, std::size_t first) const;

  std::vector<double> gradients_;
  std::vector<double> matrix_;
  /// Cholesky's.
  std::vector<double> factor_;
};

/// Fits the base and the weights of the concept in focus together, until less than `tolerance` of
/// deviance is left to gain, and sets the rules' gains. Returns deviance + ridge x squared weights.
double fit_weights(const TrainingSet& cases, Odds& odds, std::span<WeightedRule> rules,
                   double ridge, double tolerance);

}  // namespace aq::weighted
