#pragma once

#include <memory>

#include "aq/classify/classifier.hpp"
#include "aq/cluster/clustering.hpp"

namespace aq {

/// The nearest-representative classifier of a clustering of `rows` under `distance`: a case gets
/// the majority class of its nearest representative's cluster, with that cluster's smoothed purity
/// as the confidence.
///
/// This is 1-NN over the representatives, except that ties fall as they did in the search. That
/// matters on nominal tables, where most rows are equally far from several.
std::unique_ptr<Classifier> fit_representatives(const Table& table, RowSpan rows,
                                                const DistanceOptions& distance,
                                                const Clustering& clustering);

}  // namespace aq
