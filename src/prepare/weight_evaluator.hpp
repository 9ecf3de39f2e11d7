#pragma once

#include <span>
#include <vector>

#include "aq/prepare/weights.hpp"

namespace aq {

/// Scores weights. A score depends on the weights alone, not on what was scored before, so rounds
/// can be compared and scored side by side. The arguments must outlive it.
class WeightEvaluator {
 public:
  /// `points` are `rows` under `metric`, which has the weights that the search starts from.
  WeightEvaluator(const Table& table, RowSpan rows, const Metric& metric, const Points& points,
                  const WeightOptions& options);

  double score(std::span<const double> weights) const;
  bool is_better(double score, double than) const;

  /// The class of each point.
  std::span<const Code> classes() const { return classes_; }

 private:
  void choose_clustered(std::size_t centres);
  double purity(const Metric& metric) const;
  double q(const Metric& metric) const;
  double accuracy(const Metric& metric) const;

  const Table& table_;
  RowSpan rows_;
  const Metric& metric_;
  const Points& points_;
  const WeightOptions& options_;
  std::vector<Code> classes_;
  /// The points that purity and q are taken on: all, or a sample with every class.
  Points clustered_;
  std::vector<Code> clustered_classes_;
  /// Where every k-means run starts.
  Points centroids_;
  /// How many points may become representatives in a descent.
  std::size_t candidates_ = 0;
  /// The rows that 1-NN classifies.
  RowList sample_;
};

}  // namespace aq
