#pragma once

#include <functional>
#include <memory>

#include "aq/classify/classifier.hpp"
#include "aq/core/monitor.hpp"

// What any model can learn about itself from models of a part of its training rows.

namespace aq {

using FitModel = std::function<std::unique_ptr<Classifier>(RowSpan, const Monitor&)>;

/// The model of `rows`, deciding by the threshold that should find the share `recall` of the
/// positive class. Models of parts of `rows` choose it. The probabilities stay as they are.
std::unique_ptr<Classifier> fit_for_recall(const Table& table, RowSpan rows, Code positive,
                                           double recall, const FitModel& fit,
                                           const Monitor& monitor);

/// The model of `rows`, with its probabilities mixed with the classes' shares by as much as suits a
/// model of part of `rows` on the rest. It is for models of cleaned rows, which cannot know how
/// noisy new ones are. The decisions stay as they are. `fit` never gets fewer than `least_rows` for
/// that.
std::unique_ptr<Classifier> fit_tempered(const Table& table, RowSpan rows, std::size_t least_rows,
                                         const FitModel& fit, const Monitor& monitor);

}  // namespace aq
