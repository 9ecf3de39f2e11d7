#pragma once

#include <algorithm>
#include <cmath>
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

/// The scale of a training column, from its distinct numbers. Infinities among them are replaced by
/// its finite `below` and `above`, so that no learner meets one.
Scale settle_scale(std::span<double> ascending, Type type, bool is_percent);

/// A bare number up to this may be a fraction, as a hundred times it is near enough to the largest
/// `percent`: up to twice that or, as far as 100%, ten times.
inline double largest_fraction(double percent) {
  return std::max(percent / 50, std::min(1.0, percent / 10));
}

inline double made_finite(double number, const Scale& scale) {
  return std::isinf(number) ? std::clamp(number, scale.below, scale.above) : number;
}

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
