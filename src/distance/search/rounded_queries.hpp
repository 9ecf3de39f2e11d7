#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "aq/distance/metric.hpp"

namespace aq {

/// Queries that look for the nearest of a few points time after time, as in k-means. Rounded to 16
/// bits an attribute, they are compared four times as fast. Where the runner-up is so close that
/// rounding may have decided, the query is measured exactly, so no result changes.
class RoundedQueries {
 public:
  /// Both must outlive it. It needs AVX2, the Manhattan distance, and queries without gaps.
  RoundedQueries(const Metric& metric, const Points& queries);

  /// For each query, the point that `nearest` gives. Nothing, from then on, once rounding cannot
  /// serve these queries or saves no time on them.
  std::optional<std::vector<std::uint32_t>> nearest_of(const Points& points);

 private:
  /// By point, then term; nothing if one lies too far out.
  std::optional<std::vector<std::int16_t>> rounded(const Points& points) const;

  const Metric& metric_;
  const Points& queries_;
  /// A number x becomes `(x - middle) * gain`, by term. For a nominal term, `gain` is its weight.
  std::vector<float> middles_;
  std::vector<float> gains_;
  /// The most that the magnitudes of a point's numbers may sum to.
  float reach_ = 0;
  /// By tile, then term, then query. Empty when it does not serve.
  AlignedVector<std::int16_t> tiles_;
};

}  // namespace aq
