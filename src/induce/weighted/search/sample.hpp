#pragma once

#include <cstdint>
#include <vector>

#include "aq/core/random.hpp"
#include "induce/weighted/loss/odds.hpp"

namespace aq::weighted {

/// The cases that a search looks at. Each is drawn with a chance in proportion to its error, and
/// stands for those like it that were not drawn, so that sums of errors are right on average.
struct ErrorSample {
  RowSet rows;
  /// By case, the error that it stands for, in whole units so that sums can be subtracted.
  std::vector<std::uint32_t> errors;
  /// The error that one unit stands for.
  float unit = 1;
  /// What chance lets a condition gain on these cases: 1 if all are drawn, and the model is right.
  float dispersion = 1;
  /// The cases of the concept in focus.
  Row first = 0;
  Row last = 0;

  bool is_member(Row position) const { return position - first < last - first; }

  /// Draws about `size` cases from measured odds, or fewer if a few have most of the error. No case
  /// has a chance above `most_chance`.
  void draw(const Odds& odds, double size, float most_chance, Random& random);
};

}  // namespace aq::weighted
