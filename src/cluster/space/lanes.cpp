#include "cluster/space/lanes.hpp"

#include <algorithm>
#include <bit>

#include "aq/core/dispatch.hpp"

namespace aq {
namespace {

AQ_DISPATCHED void find_within(const float* distances, const float* radii, std::size_t count,
                               RowList& found) {
  static constexpr unsigned bits[lane_count] = {1,   2,   4,    8,    16,   32,   64,    128,
                                                256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
  for (std::size_t first = 0; first < count; first += lane_count) {
    unsigned hits = 0;
    for (std::size_t i = 0; i < lane_count; ++i) {
      hits |= bits[i] & -static_cast<unsigned>(distances[first + i] <= radii[first + i]);
    }
    for (; hits != 0; hits &= hits - 1) found.push_back(first + std::countr_zero(hits));
  }
  while (!found.empty() && found.back() >= count) found.pop_back();
}

}  // namespace

AlignedVector<float> distance_buffer(std::size_t count) {
  AlignedVector<float> buffer(count + lane_count);
  std::fill_n(&buffer[count], lane_count, 0.0F);
  return buffer;
}

RowList points_within(const float* distances, const float* radii, std::size_t count) {
  RowList found;
  found.reserve(64);
  find_within(distances, radii, count, found);
  return found;
}

}  // namespace aq
