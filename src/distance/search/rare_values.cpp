#include "distance/search/rare_values.hpp"

#include <algorithm>
#include <numeric>

namespace aq {

RareValues::RareValues(const Metric& metric, const Points& points,
                       std::span<const std::uint32_t> chosen) {
  constexpr std::size_t many_values = 100;
  std::size_t values = 0;
  for (const Metric::Term& term : metric.terms().subspan(metric.numeric_terms())) {
    if (metric.value_count(term.axis) <= values) continue;
    axis_ = term.axis;
    values = metric.value_count(axis_);
  }
  if (values < many_values) return;

  starts_.resize(values + 1);
  for (const std::uint32_t point : chosen) {
    const float value = points.at(point, axis_);
    if (value >= 0) ++starts_[static_cast<std::size_t>(value) + 1];
  }
  std::ranges::replace_if(starts_, [](std::uint32_t count) { return count > most_points; }, 0);
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());

  point_in_.resize(starts_.back());
  std::vector<std::uint32_t> next = starts_;
  for (const std::uint32_t point : chosen) {
    const float value = points.at(point, axis_);
    if (!run_of(value).empty()) point_in_[next[static_cast<std::size_t>(value)]++] = point;
  }
  listed_ = points.select(point_in_);
}

}  // namespace aq
