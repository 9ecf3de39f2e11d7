#include "aq/prepare/weights.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "aq/classify/centroid.hpp"
#include "aq/cluster/clustering.hpp"
#include "aq/cluster/kmeans.hpp"
#include "aq/core/error.hpp"
#include "aq/core/random.hpp"
#include "classify/neighbour_vote.hpp"
#include "prepare/inside_outside.hpp"

namespace aq {
namespace {

using Weights = std::vector<double>;

/// Weights, their score, and the clustering that was made under them, if one was needed.
struct Trial {
  Weights weights;
  double score = 0;
  Grouping grouping;
  Points centroids;
};

Weights with_mean_one(Weights weights) {
  const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (double& weight : weights) weight = weight / sum * static_cast<double>(weights.size());
  return weights;
}

/// Scores weights by the chosen evaluator.
class Judge {
 public:
  Judge(const Table& table, RowSpan rows, const DistanceOptions& start,
        const WeightOptions& options)
      : table_(table),
        rows_(rows),
        options_(options),
        metric_(table, rows, start),
        points_(metric_.embed(table, rows)),
        sample_(sample_points(rows.size(), options.sample, options.seed)) {
    for (const Row row : rows) classes_.push_back(table.class_of(row));
  }

  const Metric& metric() const { return metric_; }
  const Points& points() const { return points_; }

  /// k-means goes on from the centroids of `previous`: that is quicker than a new start, and the
  /// score then reflects the weights rather than the luck of the start.
  Trial assess(Weights weights, const Trial& previous) const {
    Trial trial{with_mean_one(std::move(weights))};
    const Metric metric = metric_.reweighted(trial.weights);
    if (options_.evaluator == Evaluator::q) {
      Clustering clustering = cluster_points(
          metric, points_, classes_,
          {.beta = options_.beta, .restarts = 1, .candidates = 200, .seed = options_.seed});
      trial.score = clustering.q;
      trial.grouping = Grouping(std::move(clustering.cluster_of), classes_);
      return trial;
    }
    if (uses_kmeans(options_)) {
      KMeans clustering = k_means(metric, previous.centroids);
      trial.grouping = Grouping(std::move(clustering.cluster_of), classes_);
      trial.centroids = std::move(clustering.centroids);
    }
    trial.score = options_.evaluator == Evaluator::knn ? accuracy(metric) : trial.grouping.purity();
    return trial;
  }

  bool no_worse(double score, double than) const {
    return options_.evaluator == Evaluator::q ? score <= than : score >= than;
  }

 private:
  KMeans k_means(const Metric& metric, const Points& centroids) const {
    if (centroids.size() > 0) return kmeans_from(metric, points_, centroids, 2);
    const std::size_t clusters = options_.clusters.value_or(clusters_for_classes(table_, rows_));
    return kmeans(metric, points_, {.clusters = clusters, .seed = options_.seed});
  }

  double accuracy(const Metric& metric) const {
    if (rows_.size() < 2) return 0;
    const NeighbourVote vote(table_, rows_, metric, points_, 1);
    return static_cast<double>(vote.count_right(sample_, vote.predict_own(points_, sample_))) /
           static_cast<double>(sample_.size());
  }

  const Table& table_;
  RowSpan rows_;
  const WeightOptions& options_;
  Metric metric_;
  Points points_;
  std::vector<Code> classes_;
  std::vector<std::uint32_t> sample_;
};

void check(RowSpan rows, const WeightOptions& options) {
  if (rows.empty()) throw DataError("there are no rows to learn weights from");
  if (options.clusters == 0U || options.sample == 0) {
    throw UsageError("weight learning needs at least 1 cluster and a sample of at least 1 row");
  }
  if (!(options.limit > 0 && options.limit < 1 && options.step > 0 && options.step < 1)) {
    throw UsageError("the limit and the step of weight learning must be above 0 and below 1");
  }
}

}  // namespace

std::string_view score_name(Evaluator evaluator) {
  if (evaluator == Evaluator::purity) return "k-means purity";
  return evaluator == Evaluator::q ? "q" : "leave-one-out 1-NN accuracy";
}

bool uses_kmeans(const WeightOptions& options) {
  return options.evaluator == Evaluator::purity ||
         (options.evaluator == Evaluator::knn && options.search == WeightSearch::inside_outside);
}

LearntWeights learn_weights(const Table& table, RowSpan rows, const DistanceOptions& start,
                            const WeightOptions& options, const Monitor& monitor) {
  check(rows, options);
  const Judge judge(table, rows, start, options);
  std::optional<InsideOutside> inside_outside;
  if (options.search == WeightSearch::inside_outside) {
    inside_outside.emplace(judge.metric(), judge.points());
  }
  Random random(options.seed, 1);

  Trial current =
      judge.assess(start.weights.empty() ? Weights(table.attribute_count(), 1) : start.weights, {});
  LearntWeights learnt{.rounds = {{current.score, current.weights}}};
  for (std::size_t round = 1; round <= options.rounds; ++round) {
    Weights weights = current.weights;
    if (inside_outside) {
      auto gains = inside_outside->gains(current.grouping);
      update_weights(weights, gains, options.update, options.rate.value_or(1), options.limit);
    } else if (options.search == WeightSearch::hill_climbing) {
      for (double& weight : weights) weight *= 1 + options.step * (2 * random.unit() - 1);
    } else {
      for (double& weight : weights) weight = weight > 0 ? 1 - random.unit() : 0;
    }
    Trial trial = judge.assess(std::move(weights), current);
    learnt.rounds.push_back({trial.score, trial.weights});
    if (!judge.no_worse(learnt.rounds[learnt.chosen_round].score, trial.score)) {
      learnt.chosen_round = round;
    }
    if (inside_outside || judge.no_worse(trial.score, current.score)) current = std::move(trial);
    monitor.progress("learning weights", round, options.rounds);
  }
  learnt.weights = learnt.rounds[learnt.chosen_round].weights;
  learnt.score_before = learnt.rounds.front().score;
  learnt.score_after = learnt.rounds[learnt.chosen_round].score;
  return learnt;
}

}  // namespace aq
