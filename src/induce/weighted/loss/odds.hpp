#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "induce/cases/training_set.hpp"

namespace aq::weighted {

/// Sums over cases of y - p and of p (1 - p): the slope and curvature of the log-likelihood along
/// the weight of a rule that matches them.
struct Moments {
  double gradient = 0;
  double curvature = 0;

  Moments& operator+=(const Moments& other) {
    return *this = {gradient + other.gradient, curvature + other.curvature};
  }
  Moments operator-(const Moments& part) const {
    return {gradient - part.gradient, curvature - part.curvature};
  }
};

/// How many rows each case counts as, padded with zeros to whole words.
using CaseWeights = std::vector<float>;

/// The one loss of the weighted modes: the deviance of a softmax over each concept's base and rule
/// weights. One concept at a time is in focus, and is fitted as a logistic model against the rest.
class Odds {
 public:
  /// How well the concept in focus is told from the rest.
  struct Errors {
    Moments moments;
    /// Sums of |y - p| and of its square.
    double absolute = 0;
    double squared = 0;
    double deviance = 0;

    Errors& operator+=(const Errors& other) {
      return *this = {moments += other.moments, absolute + other.absolute, squared + other.squared,
                      deviance + other.deviance};
    }
  };

  /// The concept in focus, as it was.
  struct Snapshot {
    std::vector<float> strengths;
    double base = 0;
  };

  /// Starts with no rules, and each concept at its share of the weights.
  Odds(const TrainingSet& cases, CaseWeights weights);

  void focus(std::size_t index);
  std::size_t focused() const { return focused_; }
  const TrainingSet::Concept& members() const { return cases_.concepts()[focused_]; }

  /// Adds to the log-odds of the concept in focus.
  void shift(const RowSet& rows, double weight);
  void shift_base(double weight);
  void save(Snapshot& snapshot) const;
  void restore(const Snapshot& snapshot);

  const std::vector<double>& bases() const { return bases_; }
  /// By case, e to the power of the concept's score.
  std::span<const float> strengths(std::size_t index) const {
    return std::span(strengths_).subspan(index * weights_.size(), weights_.size());
  }

  /// Brings all that follows up to date after a shift or a new focus.
  const Errors& measure();
  const Errors& errors() const { return errors_; }
  /// By case, times its weight.
  std::span<const float> gradients() const { return gradients_; }
  Moments moments(const RowSet& rows) const;
  /// The curvature of the cases that are in both sets, in every `stride`th word.
  double shared_curvature(const RowSet& a, const RowSet& b, std::size_t stride) const;

 private:
  float* own() { return strengths_.data() + focused_ * weights_.size(); }

  const TrainingSet& cases_;
  CaseWeights weights_;
  std::vector<double> bases_;
  std::vector<float> strengths_;
  std::size_t focused_ = 0;
  /// By case, the sum of the strengths of the concepts that are not in focus.
  std::vector<double> exact_rest_;
  std::vector<float> rest_;
  std::vector<float> gradients_;
  std::vector<float> curvatures_;
  Errors errors_;
  bool is_measured_ = false;
};

}  // namespace aq::weighted
