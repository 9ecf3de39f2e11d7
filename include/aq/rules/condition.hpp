#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string_view>
#include <vector>

#include "aq/table/cell.hpp"

namespace aq {

/// An infinite end is absent. The learners make only `low < x <= high`.
struct Interval {
  double low = -std::numeric_limits<double>::infinity();
  double high = std::numeric_limits<double>::infinity();
  bool low_closed = false;
  bool high_closed = true;

  bool contains(double x) const {
    return (low_closed ? x >= low : x > low) && (high_closed ? x <= high : x < high);
  }
  bool operator==(const Interval&) const = default;
};

/// The closed interval that a symbol spells: LERS's `1.5..2.5`, or one number.
std::optional<Interval> spelt_interval(std::string_view symbol);

enum class Test : std::uint8_t { values, interval, missing, known };

/// A test of one attribute of the rule set's schema. A plain or lost cell satisfies only
/// `is missing`; LERS's do-not-care and attribute-concept cells satisfy every condition.
///
/// Rules from LERS mix numbers and symbols in one attribute, which is then a number that also has
/// `values`. A listed value matches the numbers that it spells, and an interval the symbol that
/// spells it.
struct Condition {
  std::uint32_t attribute = 0;
  Test test = Test::values;
  /// `!=` and `not in`, which a value outside the domain satisfies.
  bool negated = false;
  /// Ascending.
  std::vector<Code> values;
  Interval interval;

  bool operator==(const Condition&) const = default;
};

}  // namespace aq
