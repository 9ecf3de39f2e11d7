#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "aq/distance/aligned_vector.hpp"

namespace aq {

/// Rows as a Metric sees them: a coordinate for each attribute, NaN where the cell is missing.
/// Points are numbered from 0, and stored in blocks whose distances are computed side by side.
class Points {
 public:
  static constexpr std::size_t block_size = 8;

  Points() = default;
  /// Every coordinate must be set before it is read.
  Points(std::size_t count, std::size_t dimensions);

  std::size_t size() const { return size_; }
  std::size_t dimensions() const { return dimensions_; }
  std::size_t block_count() const { return (size_ + block_size - 1) / block_size; }

  float at(std::size_t point, std::size_t axis) const { return origin(point)[axis * block_size]; }
  void set(std::size_t point, std::size_t axis, float coordinate) {
    coordinates_[offset(point) + axis * block_size] = coordinate;
    if (coordinate != coordinate) gaps_[point / block_size] = 1;
  }

  /// Sets one axis of the whole block that starts at `first` to `coordinate(point)`, never NaN.
  template <class Coordinate>
  void set_known(std::size_t first, std::size_t axis, Coordinate coordinate) {
    float* const lanes = coordinates_.data() + offset(first) + axis * block_size;
#pragma GCC unroll 8
    for (std::size_t i = 0; i < block_size; ++i) lanes[i] = coordinate(first + i);
  }

  /// The chosen points, in the order given.
  Points select(std::span<const std::uint32_t> chosen) const;

  /// Calls `work(first, end)` for runs of points that fit the cache, on several threads if there
  /// are many. No two runs share a block, so `work` may set its own points.
  void for_runs(const std::function<void(std::size_t first, std::size_t end)>& work) const;

  /// A point's first coordinate; the others follow `block_size` apart.
  const float* origin(std::size_t point) const { return coordinates_.data() + offset(point); }
  /// Whether one of the block's coordinates is missing.
  bool has_gaps(std::size_t block) const { return gaps_[block] != 0; }

 private:
  void assign(std::size_t point, const Points& source, std::size_t source_point);
  std::size_t offset(std::size_t point) const {
    return point / block_size * block_size * dimensions_ + point % block_size;
  }

  std::size_t size_ = 0;
  std::size_t dimensions_ = 0;
  AlignedVector<float> coordinates_;
  std::vector<std::uint8_t> gaps_;
};

}  // namespace aq
