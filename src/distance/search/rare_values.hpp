#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "aq/distance/metric.hpp"

namespace aq {

/// The points of each rare value of one nominal attribute, such as a postcode. A tree cannot keep
/// them together and also cut the other attributes. So a query measures those that share its value
/// directly, and the tree takes every rare value to differ from the query's.
class RareValues {
 public:
  /// Places in `listed`.
  struct Run {
    std::size_t first = 0;
    std::size_t end = 0;

    bool empty() const { return first == end; }
  };

  /// The most points that a rare value has.
  static constexpr std::size_t most_points = 256;

  /// Of the `chosen` points, along the weighted attribute with most values, if those are many.
  RareValues(const Metric& metric, const Points& points, std::span<const std::uint32_t> chosen);

  bool are_along(std::size_t axis) const { return !point_in_.empty() && axis == axis_; }
  std::size_t axis() const { return axis_; }

  /// The points with this coordinate on the axis; none unless it is a rare value.
  Run run_of(float value) const {
    if (!(value >= 0)) return {};
    const auto code = static_cast<std::size_t>(value);
    return code + 1 < starts_.size() ? Run{starts_[code], starts_[code + 1]} : Run{};
  }

  /// The points that have a rare value, value by value.
  const Points& listed() const { return listed_; }
  std::uint32_t point_in(std::size_t place) const { return point_in_[place]; }

 private:
  std::size_t axis_ = 0;
  std::vector<std::uint32_t> starts_;
  std::vector<std::uint32_t> point_in_;
  Points listed_;
};

}  // namespace aq
