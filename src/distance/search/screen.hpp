#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "aq/distance/metric.hpp"

// The vector code of the sketch: distances between rows of bytes, which come in words of eight.

namespace aq {

/// Blocks are screened two at a time.
inline constexpr std::size_t pair_size = 2 * Points::block_size;
/// Stands for a missing cell, which adds nothing to a distance.
inline constexpr std::uint8_t missing_byte = 0;

/// The greatest sum that counts as close.
struct ScreenLimits {
  std::int32_t probe = 0;
  /// If not null, each point has one too, at its limit_place, and the greater holds.
  const std::int32_t* points = nullptr;
};

/// In a block, points 2 and 3 change places with 4 and 5, as their sums do in a register.
constexpr std::size_t limit_place(std::size_t point) {
  return (point & ~6UZ) | (point & 2U) << 1U | (point & 4U) >> 1U;
}

/// A bit for each block with a point whose sum of differences from the probe, absolute or squared,
/// is close. `packed` is by pair of blocks, then word, then point. For squares the bytes are below
/// 128. Unless `gaps` is set, no cell is missing. It needs has_avx2().
unsigned screen_blocks(Norm norm, bool gaps, std::span<const std::uint64_t> probe,
                       const std::uint64_t* packed, std::size_t blocks, const ScreenLimits& limits);

}  // namespace aq
