#include "aq/prepare/weights.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "aq/cluster/kmeans.hpp"
#include "aq/core/error.hpp"
#include "aq/core/parallel.hpp"
#include "aq/core/random.hpp"
#include "cluster/labels.hpp"
#include "cluster/sample.hpp"
#include "prepare/inside_outside.hpp"
#include "prepare/weight_evaluator.hpp"

namespace aq {
namespace {

using Weights = std::vector<double>;

constexpr std::size_t rows_per_cluster = 30;

/// The given weights, with 0 for the attributes that the metric leaves out.
Weights starting_weights(const Metric& metric, const Weights& given) {
  Weights weights(metric.dimensions());
  for (const Metric::Term& term : metric.terms()) {
    weights[term.axis] = given.empty() ? 1 : given[term.axis];
  }
  return weights;
}

/// Each weight to the power `quarters` / 4. Roots, unlike pow, round alike everywhere.
Weights raised(Weights weights, int quarters) {
  for (double& weight : weights) {
    const double root = std::sqrt(std::sqrt(weight));
    weight = 1;
    for (int i = 0; i < quarters; ++i) weight *= root;
  }
  return weights;
}

/// Without the lightest weights that together hold at most `share` of the whole.
Weights trimmed(Weights weights, double share) {
  Weights ascending = weights;
  std::ranges::sort(ascending);
  double allowance = share * std::accumulate(weights.begin(), weights.end(), 0.0);
  const auto lightest_kept =
      std::ranges::find_if(ascending, [&](double weight) { return (allowance -= weight) < 0; });
  std::ranges::replace_if(weights, [&](double weight) { return weight < *lightest_kept; }, 0);
  return weights;
}

/// A gain is a mean over rows, which a sample of a large table gives as well.
std::size_t rows_for_steps(const Metric& metric, std::size_t clusters) {
  constexpr std::size_t cells = 2'000'000;
  constexpr std::size_t fewest = 3'000;
  return std::max({fewest, rows_per_cluster * clusters, cells / metric.dimensions()});
}

class Learner {
 public:
  Learner(const Table& table, RowSpan rows, const DistanceOptions& start,
          const WeightOptions& options, const Monitor& monitor)
      : options_(options),
        rounds_(options.rounds.value_or(options.search == WeightSearch::inside_outside ? 32 : 64)),
        monitor_(monitor),
        metric_(table, rows, start),
        points_(metric_.embed(table, rows)),
        evaluator_(table, rows, metric_, points_, options),
        start_(normalised(starting_weights(metric_, start.weights))),
        threaded_(points_.size() * points_.dimensions() > 2'000) {}

  void search_at_random() {
    Random random(options_.seed, 1);
    std::vector<Weights> draws(rounds_ + 1, start_);
    for (Weights& weights : std::span(draws).subspan(1)) {
      for (double& weight : weights) weight = weight > 0 ? 1 - random.unit() : 0;
      weights = normalised(std::move(weights));
    }
    try_all(std::move(draws));
  }

  /// Each random move is tried with its opposite: where one goes down, the other mostly goes up.
  void climb() {
    Random random(options_.seed, 1);
    try_all({start_});
    WeightRound current = best();
    while (rounds_left() > 0) {
      Weights forth = current.weights;
      Weights back = current.weights;
      for (std::size_t a = 0; a < forth.size(); ++a) {
        if (forth[a] == 0) continue;
        const double change = options_.step * (2 * random.unit() - 1);
        forth[a] *= 1 + change;
        back[a] *= 1 - change;
      }
      std::vector<Weights> moves{normalised(std::move(forth)), normalised(std::move(back))};
      if (rounds_left() == 1) moves.pop_back();
      for (const WeightRound& tried : try_all(std::move(moves))) {
        if (!evaluator_.is_better(current.score, tried.score)) current = tried;
      }
    }
  }

  /// The steps rank the attributes well, but settle neither how steeply the weights should fall
  /// nor where noise begins. Given enough rounds, the last eight leave that to the evaluator.
  void update_inside_outside(std::size_t clusters) {
    constexpr std::array powers{2, 5, 6, 8};
    constexpr std::array shares{0.05, 0.12, 0.22, 0.35};
    const bool polish = rounds_ >= 2 * (powers.size() + shares.size());
    take_steps(rounds_ - (polish ? powers.size() + shares.size() : 0), clusters);
    if (!polish) return;
    try_variants(powers, raised);
    try_variants(shares, trimmed);
  }

  LearntWeights result() && {
    learnt_.weights = best().weights;
    learnt_.score_before = learnt_.rounds.front().score;
    learnt_.score_after = best().score;
    return std::move(learnt_);
  }

 private:
  const WeightRound& best() const { return learnt_.rounds[learnt_.chosen_round]; }
  std::size_t rounds_left() const { return rounds_ + 1 - learnt_.rounds.size(); }

  /// To a mean of 1 over the attributes that take part, and to six decimals, so that what is scored
  /// is what people read.
  Weights normalised(Weights weights) const {
    const double heaviest = std::ranges::max(weights);
    for (double& weight : weights) weight /= heaviest;
    const double mean = std::accumulate(weights.begin(), weights.end(), 0.0) /
                        static_cast<double>(metric_.terms().size());
    for (double& weight : weights) weight = std::round(weight / mean * 1e6) / 1e6;
    return weights;
  }

  /// Scores each as a round of its own, and returns those rounds. A step of inside/outside has
  /// evidence of its own, so an equal score is enough for it to become the best.
  std::span<const WeightRound> try_all(std::vector<Weights> candidates, bool is_step = false) {
    const std::size_t first = learnt_.rounds.size();
    for (Weights& weights : candidates) learnt_.rounds.push_back({0, std::move(weights)});
    const std::span<WeightRound> tried = std::span(learnt_.rounds).subspan(first);
    const auto score = [&](std::size_t i) {
      tried[i].score = evaluator_.score(tried[i].weights);
      monitor_.progress("learning weights", first + i, rounds_);
    };
    parallel_for(tried.size(), score, threaded_);
    for (std::size_t i = 0; i < tried.size(); ++i) {
      if (evaluator_.is_better(tried[i].score, best().score) ||
          (is_step && tried[i].score == best().score)) {
        learnt_.chosen_round = first + i;
      }
    }
    return tried;
  }

  template <class Settings, class Vary>
  void try_variants(const Settings& settings, Vary vary) {
    std::vector<Weights> variants;
    variants.reserve(settings.size());
    for (const auto setting : settings) {
      variants.push_back(normalised(vary(best().weights, setting)));
    }
    try_all(std::move(variants));
  }

  /// Each step clusters afresh, and briefly: the chance patterns of one clustering would otherwise
  /// be rewarded again and again. A step needs no score, so the two run side by side.
  void take_steps(std::size_t steps, std::size_t clusters) {
    constexpr std::size_t kmeans_rounds = 2;
    const RowList seen =
        plain_sample(first_rows(points_.size()), rows_for_steps(metric_, clusters), options_.seed);
    const Points points = points_.select(seen);
    std::vector<Code> classes(seen.size());
    std::ranges::transform(seen, classes.begin(),
                           [&](Row point) { return evaluator_.classes()[point]; });
    const InsideOutside inside_outside(metric_, points);
    std::optional<double> rate = options_.rate;
    const auto step = [&](Weights weights, std::uint64_t seed) {
      const Points centroids =
          points.select(plain_sample(first_rows(points.size()), clusters, seed));
      KMeans kmeans = kmeans_from(metric_.reweighted(weights), points, centroids, kmeans_rounds);
      const Gains gains = inside_outside.gains({std::move(kmeans.cluster_of), classes});
      if (!rate) rate = steady_rate(gains, options_.update);
      update_weights(weights, gains, options_.update, rate.value_or(0), options_.limit);
      return normalised(std::move(weights));
    };

    Random seeds(options_.seed, 1);
    Weights current = start_;
    for (std::size_t round = 0; round < steps; ++round) {
      Weights next;
      const auto work = [&](std::size_t job) {
        if (job == 0) next = step(current, seeds.next());
        if (job == 1) try_all({current}, true);
      };
      parallel_for(2, work, threaded_);
      current = std::move(next);
    }
    try_all({current}, true);
  }

  const WeightOptions& options_;
  const std::size_t rounds_;
  const Monitor& monitor_;
  const Metric metric_;
  const Points points_;
  const WeightEvaluator evaluator_;
  const Weights start_;
  const bool threaded_;
  LearntWeights learnt_;
};

/// A heavy attribute stops gaining once the clusters split on it, so with too few clusters the
/// first attributes to gain crowd out the rest. In clusters that are too small, gains are noise.
std::size_t clusters_for_steps(const Table& table, RowSpan rows) {
  const std::size_t classes = classes_among(table, rows);
  return std::clamp(rows.size() / rows_per_cluster, classes, 10 * classes);
}

void check(const Table& table, RowSpan rows, const WeightOptions& options) {
  if (rows.empty() || table.attribute_count() == 0) {
    throw DataError("learning weights needs at least 1 row and 1 attribute");
  }
  if (options.clusters == 0U || options.sample == 0U) {
    throw UsageError("learning weights needs at least 1 cluster and a sample of at least 1 row");
  }
  for (const auto& [flag, value] :
       {std::pair("--update-limit", options.limit), {"--climb-step", options.step}}) {
    const bool is_allowed = value > 0 && value < 1;
    if (!is_allowed) throw OptionError(flag, "must be above 0 and below 1");
  }
}

}  // namespace

std::string_view score_name(Evaluator evaluator) {
  if (evaluator == Evaluator::purity) return "k-means purity";
  return evaluator == Evaluator::q ? "q" : "leave-one-out 1-NN accuracy";
}

bool uses_kmeans(const WeightOptions& options) {
  return options.evaluator == Evaluator::purity || options.search == WeightSearch::inside_outside;
}

LearntWeights learn_weights(const Table& table, RowSpan rows, const DistanceOptions& start,
                            const WeightOptions& options, const Monitor& monitor) {
  check(table, rows, options);
  Learner learner(table, rows, start, options, monitor);
  if (options.search == WeightSearch::random) {
    learner.search_at_random();
  } else if (options.search == WeightSearch::hill_climbing) {
    learner.climb();
  } else {
    learner.update_inside_outside(options.clusters.value_or(clusters_for_steps(table, rows)));
  }
  return std::move(learner).result();
}

}  // namespace aq
