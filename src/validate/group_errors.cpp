#include "validate/group_errors.hpp"

#include <algorithm>
#include <map>
#include <ranges>
#include <utility>

namespace aq {

GroupErrors::GroupErrors(const Table& table, RowSpan rows,
                         std::span<const Prediction> predictions) {
  std::map<Code, std::pair<double, double>> groups;
  for (const auto [row, prediction] : std::views::zip(rows, predictions)) {
    const double weight = weight_of(table.row_weights(), row);
    auto& [size, errors] = groups[table.groups()[row]];
    size += weight;
    if (prediction.decision != table.class_of(row)) errors += weight;
  }
  for (const auto& [size, errors] : groups | std::views::values) {
    rows_ += size;
    rows_squared_ += size * size;
    products_ += size * errors;
    errors_squared_ += errors * errors;
  }
}

double GroupErrors::design_effect(double error_rate) const {
  if (rows_ == 0) return 1;
  // Without both outcomes, nothing shows that a group's rows are more than one trial.
  if (error_rate <= 0 || error_rate >= 1) return rows_squared_ / rows_;
  const double variance =
      errors_squared_ - 2 * error_rate * products_ + error_rate * error_rate * rows_squared_;
  return std::max(variance, 0.0) / (rows_ * error_rate * (1 - error_rate));
}

}  // namespace aq
