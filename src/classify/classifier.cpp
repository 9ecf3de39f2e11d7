#include "aq/classify/classifier.hpp"

#include <algorithm>

namespace aq {

Estimates Classifier::estimate(const Cases& cases) const {
  const std::vector<Prediction> predictions = classify(cases);
  Code last = 1;
  for (const Prediction& prediction : predictions) last = std::max(last, prediction.decision);
  Estimates estimates(cases.size(), last + 1);
  estimates.predictions = predictions;
  for (std::size_t row = 0; row < predictions.size(); ++row) {
    std::ranges::fill(estimates.of(row), (1 - predictions[row].confidence) / last);
    estimates.of(row)[predictions[row].decision] = predictions[row].confidence;
  }
  return estimates;
}

}  // namespace aq
