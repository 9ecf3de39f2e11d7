#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "aq/core/monitor.hpp"
#include "aq/distance/metric.hpp"

namespace aq {

enum class WeightSearch : std::uint8_t {
  inside_outside,  ///< Clusters, then favours the attributes in which each majority is tight.
  hill_climbing,   ///< Scales each weight at random, and keeps what scores no worse.
  random,          ///< Draws all the weights afresh.
};

enum class Evaluator : std::uint8_t {
  purity,  ///< The share of rows in the majority class of their k-means cluster.
  q,       ///< The fitness of a supervised clustering; here lower is better.
  knn,     ///< Leave-one-out 1-NN accuracy.
};

/// What the evaluator's score is, for people: "k-means purity".
std::string_view score_name(Evaluator evaluator);

enum class WeightUpdate : std::uint8_t { multiplicative, additive };

struct WeightOptions {
  WeightSearch search = WeightSearch::inside_outside;
  Evaluator evaluator = Evaluator::knn;
  /// Unset: 32 for inside/outside, 64 for the other searches.
  std::optional<std::size_t> rounds;

  /// Inside/outside. The a of w x (1 + a(s - m)) or of w + a(s - m). Unset: from the first step's
  /// size.
  std::optional<double> rate;
  WeightUpdate update = WeightUpdate::additive;
  /// The most that one cluster's multiplicative step changes a weight, as a share; below 1.
  double limit = 0.2;
  /// Hill climbing. The most that a round changes a weight, as a share; below 1.
  double step = 0.3;

  /// Of k-means. Unset: for inside/outside one for every 30 rows, from one to ten a class; for the
  /// purity evaluator five a class.
  std::optional<std::size_t> clusters;
  /// Of the q evaluator.
  double beta = 0.1;
  /// The most rows that the 1-NN evaluator classifies, each against all the others. Unset: 2,000,
  /// and down to 200 on a table of over 200 attributes.
  std::optional<std::size_t> sample;
  std::uint64_t seed = 1;
};

/// Whether WeightOptions::clusters is used.
bool uses_kmeans(const WeightOptions& options);

struct WeightRound {
  double score = 0;
  std::vector<double> weights;
};

/// All weights are by attribute, to six decimals. Constant attributes get 0; the mean of the others
/// that start with weight is 1.
struct LearntWeights {
  std::vector<double> weights;
  double score_before = 0;
  double score_after = 0;
  /// What each round tried; round 0 is the start.
  std::vector<WeightRound> rounds;
  /// The round with the best score, which gave `weights`.
  std::size_t chosen_round = 0;
};

/// Learns from `rows` alone, starting from the weights in `start`. A weight of 0 stays 0.
LearntWeights learn_weights(const Table& table, RowSpan rows, const DistanceOptions& start = {},
                            const WeightOptions& options = {}, const Monitor& monitor = {});

}  // namespace aq
