#pragma once

#include "aq/core/row_set.hpp"

namespace aq {

/// The cases that a star is judged on, or those of them that one complex covers.
struct StarCases {
  SparseRows uncovered;
  /// Positives that earlier rules cover.
  SparseRows covered;
  SparseRows negatives;
};

}  // namespace aq
