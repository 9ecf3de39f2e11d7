#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "aq/classify/classifier.hpp"
#include "aq/core/monitor.hpp"
#include "aq/distance/metric.hpp"

namespace aq {

/// The k of a k-means clustering that is to separate classes, unless one is given: five for each
/// class among `rows`, and at most half the rows.
std::size_t clusters_for_classes(const Table& table, RowSpan rows);

/// 1-NN over the centroids of a k-means clustering. Each has the class that most of its rows have;
/// on a tie, that of the rows nearer to it. Probabilities are its smoothed shares.
/// k-means runs on a sample of 100 rows for each cluster; ranges and classes come from all `rows`.
/// Where a large table lacks only one row, the sample also passes over a random 32nd of the others.
/// It warns of more `clusters` than rows.
std::unique_ptr<Classifier> fit_centroid(const Table& table, RowSpan rows,
                                         const DistanceOptions& distance = {},
                                         std::optional<std::size_t> clusters = {},
                                         std::uint64_t seed = 1, const Monitor& monitor = {});

struct CentroidTrials {
  Estimates estimates;
  /// How many each row's model has.
  std::vector<std::size_t> centroids;
};

/// For each of at least two `rows`, what fit_centroid on the others gives. Fits that have the same
/// sample and the same scaling share their k-means.
CentroidTrials centroid_leave_one_out(const Table& table, RowSpan rows,
                                      const DistanceOptions& distance = {},
                                      std::optional<std::size_t> clusters = {},
                                      std::uint64_t seed = 1, const Monitor& monitor = {});

}  // namespace aq
