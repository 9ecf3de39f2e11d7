#pragma once

#include <algorithm>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "aq/classify/classifier.hpp"
#include "aq/distance/neighbours.hpp"

namespace aq {

/// The class that a prototype stands for, and the classes of its cluster's rows.
struct PrototypeLabel {
  Code decision = 0;
  /// By class; those at the end may be left out.
  std::vector<std::size_t> class_sizes;

  /// The probabilities are the shares in the cluster, with two more rows that are like `all`, the
  /// sizes of the classes in training.
  Prediction estimate(std::span<const std::size_t> all, std::span<double> probabilities) const {
    const double rows = std::ranges::fold_left(all, 0.0, std::plus{});
    const double size = std::ranges::fold_left(class_sizes, 0.0, std::plus{});
    for (Code code = 0; code < all.size(); ++code) {
      const double prior = static_cast<double>(all[code]) / rows;
      const double own = code < class_sizes.size() ? static_cast<double>(class_sizes[code]) : 0;
      probabilities[code] = (own + 2 * prior) / (size + 2);
    }
    return {decision, probabilities[decision]};
  }
};

/// Gives a case the label of the `nearer` of a few points: centroids, or representatives.
class NearestPrototype final : public Classifier {
 public:
  NearestPrototype(const Table& table, RowSpan rows, Metric metric, Points prototypes,
                   const std::vector<PrototypeLabel>& labels)
      : metric_(std::move(metric)),
        prototypes_(std::move(prototypes)),
        labels_(labels.size(), table.class_count()) {
    const std::vector<std::size_t> all = table.class_sizes(rows);
    for (std::size_t i = 0; i < labels.size(); ++i) {
      labels_.predictions[i] = labels[i].estimate(all, labels_.of(i));
    }
  }

  std::vector<Prediction> classify(const Cases& cases) const override {
    return judge(cases, 0).predictions;
  }
  Estimates estimate(const Cases& cases) const override { return judge(cases, labels_.classes); }
  ModelSize size() const override { return {.prototypes = prototypes_.size()}; }

 private:
  Estimates judge(const Cases& cases, std::size_t classes) const {
    const NeighbourLists found = nearest(metric_, prototypes_, metric_.embed(cases), 1);
    Estimates estimates(cases.size(), classes);
    for (std::size_t row = 0; row < cases.size(); ++row) {
      estimates.predictions[row] = labels_.predictions[found.all[row].point];
      std::ranges::copy(labels_.of(found.all[row].point).first(classes), estimates.of(row).begin());
    }
    return estimates;
  }

  Metric metric_;
  Points prototypes_;
  Estimates labels_;
};

}  // namespace aq
