#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include "aq/classify/classifier.hpp"
#include "aq/core/monitor.hpp"
#include "aq/distance/metric.hpp"

namespace aq {

/// The k of a k-means clustering that is to separate classes, unless one is given: five for each
/// class among `rows`, and at most half the rows.
std::size_t clusters_for_classes(const Table& table, RowSpan rows);

/// 1-NN over the centroids of a k-means clustering. Each has the class that most of its rows have;
/// on a tie, that of the rows nearer to it. Probabilities are its smoothed shares.
/// It warns of more `clusters` than rows.
std::unique_ptr<Classifier> fit_centroid(const Table& table, RowSpan rows,
                                         const DistanceOptions& distance = {},
                                         std::optional<std::size_t> clusters = {},
                                         std::uint64_t seed = 1, const Monitor& monitor = {});

}  // namespace aq
