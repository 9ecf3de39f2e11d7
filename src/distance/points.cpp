#include "aq/distance/points.hpp"

namespace aq {

Points::Points(std::size_t count, std::size_t dimensions)
    : size_(count),
      dimensions_(dimensions),
      coordinates_(block_count() * block_size * dimensions),
      gaps_(block_count()) {}

void Points::assign(std::size_t point, const Points& source, std::size_t source_point) {
  const float* from = source.origin(source_point);
  float* to = coordinates_.data() + offset(point);
  for (std::size_t i = 0; i < dimensions_ * block_size; i += block_size) to[i] = from[i];
  if (source.has_gaps(source_point / block_size)) gaps_[point / block_size] = 1;
}

Points Points::select(std::span<const std::uint32_t> chosen) const {
  Points selection(chosen.size(), dimensions_);
  for (std::size_t i = 0; i < chosen.size(); ++i) selection.assign(i, *this, chosen[i]);
  return selection;
}

}  // namespace aq
