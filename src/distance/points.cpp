#include "aq/distance/points.hpp"

#include <algorithm>

#include "aq/core/parallel.hpp"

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
  selection.for_runs([&](std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i) selection.assign(i, *this, chosen[i]);
  });
  return selection;
}

void Points::for_runs(const std::function<void(std::size_t, std::size_t)>& work) const {
  const std::size_t run = block_size * std::max<std::size_t>(32, 4096 / (dimensions_ + 1));
  parallel_for((size_ + run - 1) / run,
               [&](std::size_t i) { work(i * run, std::min(size_, (i + 1) * run)); },
               coordinates_.size() > 100'000);
}

}  // namespace aq
