#pragma once

#include <algorithm>
#include <functional>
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
};

/// Gives a case the label of the `nearer` of a few points: centroids, or representatives. The
/// probabilities are the shares in that cluster, with two more rows that are like all `rows`.
class NearestPrototype final : public Classifier {
 public:
  NearestPrototype(const Table& table, RowSpan rows, Metric metric, Points prototypes,
                   const std::vector<PrototypeLabel>& labels)
      : metric_(std::move(metric)),
        prototypes_(std::move(prototypes)),
        labels_(labels.size(), table.class_count()) {
    const std::vector<std::size_t> all = table.class_sizes(rows);
    for (std::size_t i = 0; i < labels.size(); ++i) {
      const auto& [decision, sizes] = labels[i];
      const double size = std::ranges::fold_left(sizes, 0.0, std::plus{});
      for (Code code = 0; code < all.size(); ++code) {
        const double prior = static_cast<double>(all[code]) / static_cast<double>(rows.size());
        const double own = code < sizes.size() ? static_cast<double>(sizes[code]) : 0;
        labels_.of(i)[code] = (own + 2 * prior) / (size + 2);
      }
      labels_.predictions[i] = {decision, labels_.of(i)[decision]};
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
