#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "aq/table/cases.hpp"

namespace aq {

struct Prediction {
  Code decision = 0;
  /// An estimate of the probability that `decision` is right.
  double confidence = 0;
};

/// Predictions for a run of cases, with a probability for each class. A case's probabilities sum to
/// 1, and its confidence is that of its predicted class, which need not be the most probable.
struct Estimates {
  std::vector<Prediction> predictions;
  std::size_t classes = 0;
  /// Case by case.
  std::vector<double> probabilities;

  Estimates() = default;
  Estimates(std::size_t cases, std::size_t class_count)
      : predictions(cases), classes(class_count), probabilities(cases * class_count) {}

  std::span<double> of(std::size_t row) { return {probabilities.data() + row * classes, classes}; }
  std::span<const double> of(std::size_t row) const {
    return {probabilities.data() + row * classes, classes};
  }
};

/// Rules and their conditions, or the rows or centroids that a distance-based model keeps.
struct ModelSize {
  std::size_t rules = 0;
  std::size_t conditions = 0;
  std::size_t prototypes = 0;
  /// The values that the conditions list.
  std::size_t values = 0;
};

/// A fitted model. Cases and predicted classes are coded by the schema that it was made for, which
/// is the training table's unless stated. It may be used from several threads at once.
class Classifier {
 public:
  virtual ~Classifier() = default;

  virtual std::vector<Prediction> classify(const Cases& cases) const = 0;
  /// The same predictions, with probabilities. Unless it is overridden, the doubt of each is spread
  /// evenly over the other classes, up to the last that is predicted.
  virtual Estimates estimate(const Cases& cases) const;
  virtual ModelSize size() const = 0;
};

}  // namespace aq
