#pragma once

#include <functional>
#include <span>
#include <vector>

#include "aq/table/table.hpp"

// Deciding by the probability of one class, for any kind of model.

namespace aq {

/// The `positive` class if its probability reaches the threshold, else the most probable of the
/// others; of equals, the first in `order`, which lists all classes.
Code class_at_threshold(std::span<const double> probabilities, Code positive, double threshold,
                        std::span<const Code> order);

/// For each of the `test` rows, the probability of the positive class under a model of `train`.
using FoldScorer = std::function<std::vector<double>(RowSpan train, RowSpan test)>;

/// The highest threshold at which a model of `rows` should find the share `recall` of new
/// `positive` rows, by their scores out of fold. It takes no seed, and has four digits that lie
/// clear below a score. `score` may be called from several threads at once, for positive rows only.
///
/// `score_fitted` gives the final model's own scores. A small model has few distinct ones, which
/// are not the folds' models', and so the threshold is also held to the recall on those.
double threshold_for_recall(const Table& table, RowSpan rows, Code positive, double recall,
                            const FoldScorer& score,
                            const std::function<std::vector<double>(RowSpan)>& score_fitted = {});

}  // namespace aq
