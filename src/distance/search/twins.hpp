#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "aq/distance/metric.hpp"

namespace aq {

/// Points in groups that are equal in every attribute with weight. Searching a group once keeps
/// tables full of repeated rows from costing the square of the repeats.
class Twins {
 public:
  Twins(const Metric& metric, const Points& points);

  std::size_t group_count() const { return starts_.size() - 1; }
  std::uint32_t group_of(std::size_t point) const { return group_of_[point]; }
  /// In `tie_order`.
  std::span<const std::uint32_t> members(std::size_t group) const {
    return {members_.data() + starts_[group], members_.data() + starts_[group + 1]};
  }

 private:
  std::vector<std::uint32_t> group_of_;
  std::vector<std::uint32_t> starts_;
  std::vector<std::uint32_t> members_;
};

}  // namespace aq
