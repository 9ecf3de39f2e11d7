#include "prepare/weight_evaluator.hpp"

#include <algorithm>
#include <utility>

#include "aq/classify/centroid.hpp"
#include "aq/cluster/clustering.hpp"
#include "aq/cluster/kmeans.hpp"
#include "classify/neighbour_vote.hpp"
#include "cluster/labels.hpp"
#include "cluster/sample.hpp"
#include "cluster/space/insertions.hpp"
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

/// Each round measures every clustered row against every centre or candidate.
std::size_t rows_to_cluster(std::size_t centres) {
  constexpr std::size_t pairs = 20'000'000;
  return std::max(pairs / centres, 4 * centres);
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
  if (options.evaluator == Evaluator::knn) {
    sample_ = plain_sample(rows, options.sample.value_or(rows_to_classify(metric)), options.seed);
  } else if (options.evaluator == Evaluator::purity) {
    const std::size_t clusters = options.clusters.value_or(clusters_for_classes(table, rows));
    choose_clustered(std::min(clusters, points.size()));
    centroids_ = kmeans(metric, clustered_, {.clusters = clusters, .seed = options.seed}).centroids;
  } else {
    const std::size_t wanted = std::max<std::size_t>(200, 4 * classes_among(table, rows));
    choose_clustered(wanted);
    candidates_ = std::min(wanted, Insertions::affordable(clustered_.size(), table.class_count()));
  }
}

void WeightEvaluator::choose_clustered(std::size_t centres) {
  Random random(options_.seed);
  const RowList chosen =
      stratified_sample(first_rows(points_.size()), classes_, rows_to_cluster(centres), random);
  clustered_ = points_.select(chosen);
  for (const Row point : chosen) clustered_classes_.push_back(classes_[point]);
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
  KMeans means = kmeans_from(metric, clustered_, centroids_, rounds);
  return Grouping(std::move(means.cluster_of), clustered_classes_).purity();
}

/// One descent among a fixed sample of candidates.
double WeightEvaluator::q(const Metric& metric) const {
  const ClusterOptions search{
      .beta = options_.beta, .restarts = 1, .candidates = candidates_, .seed = options_.seed};
  return cluster_points(metric, clustered_, clustered_classes_, search).q;
}

double WeightEvaluator::accuracy(const Metric& metric) const {
  if (rows_.size() < 2) return 0;
  const NeighbourVote vote(table_, rows_, metric, points_, 1);
  return static_cast<double>(count_right(table_, sample_, vote.predict_rows(sample_))) /
         static_cast<double>(sample_.size());
}

}  // namespace aq
