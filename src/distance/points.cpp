#include "aq/distance/points.hpp"

#include <algorithm>
#include <cmath>

#include "aq/core/parallel.hpp"

namespace aq {

Points::Points(std::size_t count, std::size_t dimensions)
    : size_(count),
      dimensions_(dimensions),
      coordinates_(block_count() * block_size * dimensions),
      gaps_(block_count()) {
  // The lanes past the last point are measured with the others.
  if (count % block_size == 0) return;
  std::fill_n(coordinates_.data() + offset(count - count % block_size), block_size * dimensions,
              0.0F);
}

void Points::assign(std::size_t point, const Points& source, std::size_t source_point) {
  const float* from = source.origin(source_point);
  float* to = coordinates_.data() + offset(point);
  for (std::size_t i = 0; i < dimensions_ * block_size; i += block_size) to[i] = from[i];
  if (!source.has_gaps(source_point / block_size)) return;
  for (std::size_t axis = 0; axis < dimensions_ && !has_gaps(point / block_size); ++axis) {
    if (std::isnan(at(point, axis))) gaps_[point / block_size] = 1;
  }
}

Points Points::select(std::span<const std::uint32_t> chosen) const {
  Points selection(chosen.size(), dimensions_);
  selection.for_runs([&](std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i) selection.assign(i, *this, chosen[i]);
  });
  return selection;
}

void Points::for_runs(const std::function<void(std::size_t, std::size_t)>& work) const {
  const std::size_t blocks = std::clamp<std::size_t>(1024 / (dimensions_ + 1), 8, 256);
  parallel_for_runs(size_, blocks * block_size, coordinates_.size() > 20'000, work);
}

}  // namespace aq
