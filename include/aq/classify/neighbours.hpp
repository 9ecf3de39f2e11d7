#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "aq/classify/classifier.hpp"
#include "aq/core/monitor.hpp"
#include "aq/distance/metric.hpp"

namespace aq {

/// k-NN: the majority of the `neighbours` nearest of `rows`. Rows that tie for the last places
/// share those places' votes; equal votes go to the class with the nearer voters, then by lot. The
/// predicted class does not depend on the order of the rows or of the classes.
///
/// A probability is a share of the votes, shrunk to the prior by as much as it overstates on
/// training rows. More neighbours than rows are a UsageError.
std::unique_ptr<Classifier> fit_knn(const Table& table, RowSpan rows,
                                    const DistanceOptions& distance = {},
                                    std::size_t neighbours = 1);

/// The same where editing has left only the `kept` of `rows` to vote. The scaling and the
/// confidence still come from all `rows`. If fewer are kept than `neighbours`, all vote, with a
/// warning.
std::unique_ptr<Classifier> fit_edited_knn(const Table& table, RowSpan rows, RowSpan kept,
                                           const DistanceOptions& distance, std::size_t neighbours,
                                           const Monitor& monitor = {});

/// For each of at least two `rows`, the class that fit_knn on the others predicts, in one pass.
std::vector<Prediction> knn_leave_one_out(const Table& table, RowSpan rows,
                                          const DistanceOptions& distance = {},
                                          std::size_t neighbours = 1, const Monitor& monitor = {});

/// The same with probabilities.
Estimates knn_leave_one_out_estimates(const Table& table, RowSpan rows,
                                      const DistanceOptions& distance = {},
                                      std::size_t neighbours = 1, const Monitor& monitor = {});

}  // namespace aq
