#pragma once

#include <utility>
#include <vector>

#include "aq/classify/classifier.hpp"
#include "aq/distance/neighbours.hpp"

namespace aq {

/// Gives a case the prediction of the `nearer` of a few points: centroids, or representatives.
class NearestPrototype final : public Classifier {
 public:
  NearestPrototype(Metric metric, Points prototypes, std::vector<Prediction> labels)
      : metric_(std::move(metric)),
        prototypes_(std::move(prototypes)),
        labels_(std::move(labels)) {}

  std::vector<Prediction> classify(const Cases& cases) const override {
    const NeighbourLists found = nearest(metric_, prototypes_, metric_.embed(cases), 1);
    std::vector<Prediction> predictions;
    predictions.reserve(cases.size());
    for (const Neighbour prototype : found.all) predictions.push_back(labels_[prototype.point]);
    return predictions;
  }
  ModelSize size() const override { return {.prototypes = prototypes_.size()}; }

 private:
  Metric metric_;
  Points prototypes_;
  std::vector<Prediction> labels_;
};

}  // namespace aq
