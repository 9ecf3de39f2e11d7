#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "aq/core/row_set.hpp"
#include "aq/validate/effects.hpp"

namespace aq {

/// All that one rule asks of one attribute, and the rows that comply.
struct AttributeTest {
  std::vector<Condition> conditions;
  RowSet rows;
  /// Of all rows.
  double share = 0;
};

/// A test, and how much it moves the model's output.
struct WeightedTest {
  const AttributeTest* test = nullptr;
  double weight = 0;
};

/// An attribute's levels, and the rows of each.
struct LevelledRows {
  Effect effect;
  std::vector<RowSet> rows;

  /// By level, the share of its rows that pass the test, less the share of all rows that do.
  std::vector<double> excess(const AttributeTest& test) const;
};

/// Divides the rows where the tests do. If that makes more than `most` levels, a number is cut
/// where the tests' weight is thickest, and the rarest values share a level. Missing cells have one
/// more.
LevelledRows divide_into_levels(const Schema& schema, const Cases& cases, std::size_t attribute,
                                std::span<const WeightedTest> tests, std::size_t most);

}  // namespace aq
