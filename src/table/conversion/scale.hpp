#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "aq/table/cell.hpp"

namespace aq {

/// Scale::bare for these numbers: the magnitude that nine in ten of them do not exceed, so that a
/// few fractions far above 1 do not pass for percentages.
double bare_size(std::vector<double> numbers);

/// The scale of a training column, from its distinct numbers.
Scale scale_of(std::span<const double> ascending, bool is_percent);

/// Watches a column of new rows that has per cent signs where training had none, or the reverse.
/// The side without them may hold 12 for 12%, which reads alike, or 0.12, which does not.
class ScaleCheck {
 public:
  explicit ScaleCheck(const Scale& trained) : trained_(trained) {}

  /// Takes in the next cells. Says what is wrong, once, if the bare side may hold fractions.
  std::optional<std::string> problem(std::span<const Cell> cells, bool is_percent);

 private:
  /// Cleared once the question is settled.
  Scale trained_;
  std::size_t percent_count_ = 0;
};

}  // namespace aq
