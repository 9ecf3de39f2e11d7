#pragma once

#include <functional>
#include <memory>

#include "aq/classify/classifier.hpp"
#include "aq/core/monitor.hpp"

namespace aq {

using FitModel = std::function<std::unique_ptr<Classifier>(RowSpan, const Monitor&)>;

/// The model of `rows`, deciding by the threshold that should find the share `recall` of the
/// positive class. Models of parts of `rows` choose it. The probabilities stay as they are.
std::unique_ptr<Classifier> fit_for_recall(const Table& table, RowSpan rows, Code positive,
                                           double recall, const FitModel& fit,
                                           const Monitor& monitor);

}  // namespace aq
