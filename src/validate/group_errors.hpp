#pragma once

#include "aq/classify/classifier.hpp"

namespace aq {

/// How one fold's errors fall among the table's groups.
class GroupErrors {
 public:
  GroupErrors() = default;
  /// `predictions` runs parallel to `rows`.
  GroupErrors(const Table& table, RowSpan rows, std::span<const Prediction> predictions);

  /// The variance of the errors with groups as the trials, over that with rows as the trials, about
  /// the error rate of all folds.
  double design_effect(double error_rate) const;

 private:
  double rows_ = 0;
  /// Sums over the groups, of products of a group's rows and its errors.
  double rows_squared_ = 0;
  double products_ = 0;
  double errors_squared_ = 0;
};

}  // namespace aq
