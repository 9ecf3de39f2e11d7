#include "prepare/weight_evaluator.hpp"

#include <algorithm>

#include "aq/classify/centroid.hpp"
#include "aq/cluster/clustering.hpp"
#include "aq/cluster/kmeans.hpp"
#include "classify/neighbour_vote.hpp"
#include "cluster/labels.hpp"
#include "cluster/sample.hpp"
#include "prepare/inside_outside.hpp"

namespace aq {
namespace {

/// Among hundreds of attributes the search rules out little, so each row costs a pass over the
/// whole table.
std::size_t rows_to_classify(const Metric& metric) {
  constexpr std::size_t cells = 400'000;
  return std::clamp<std::size_t>(cells / std::max<std::size_t>(1, metric.terms().size()), 200,
                                 2'000);
}

}  // namespace

WeightEvaluator::WeightEvaluator(const Table& table, RowSpan rows, const Metric& metric,
                                 const Points& points, const WeightOptions& options)
    : table_(table),
      rows_(rows),
      metric_(metric),
      points_(points),
      options_(options),
      classes_(classes_of(table, rows)) {
  if (options.evaluator == Evaluator::purity) {
    const std::size_t clusters = options.clusters.value_or(clusters_for_classes(table, rows));
    centroids_ = kmeans(metric, points, {.clusters = clusters, .seed = options.seed}).centroids;
  } else if (options.evaluator == Evaluator::knn) {
    sample_ = plain_sample(rows, options.sample.value_or(rows_to_classify(metric)), options.seed);
  }
}

double WeightEvaluator::score(std::span<const double> weights) const {
  const Metric metric = metric_.reweighted(weights);
  if (options_.evaluator == Evaluator::purity) return purity(metric);
  return options_.evaluator == Evaluator::q ? q(metric) : accuracy(metric);
}

bool WeightEvaluator::is_better(double score, double than) const {
  return options_.evaluator == Evaluator::q ? score < than : score > than;
}

/// From one start, so that the score reflects the weights rather than the luck of the draw.
double WeightEvaluator::purity(const Metric& metric) const {
  constexpr std::size_t rounds = 5;
  return Grouping(kmeans_from(metric, points_, centroids_, rounds).cluster_of, classes_).purity();
}

/// One descent among a fixed sample of candidates, which is linear in the rows.
double WeightEvaluator::q(const Metric& metric) const {
  const ClusterOptions search{
      .beta = options_.beta,
      .restarts = 1,
      .candidates = std::max<std::size_t>(200, 4 * classes_among(table_, rows_)),
      .seed = options_.seed};
  return cluster_points(metric, points_, classes_, search).q;
}

double WeightEvaluator::accuracy(const Metric& metric) const {
  if (rows_.size() < 2) return 0;
  const NeighbourVote vote(table_, rows_, metric, points_, 1);
  return static_cast<double>(count_right(table_, sample_, vote.predict_rows(sample_))) /
         static_cast<double>(sample_.size());
}

}  // namespace aq
