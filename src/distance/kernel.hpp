#pragma once

#include <cstddef>

#include "aq/distance/metric.hpp"

// The vector code of the distance. Each lane is one pair of points and adds its attributes in the
// order of Metric::terms(), so no result depends on the width of the processor's registers.

namespace aq {

/// From one point to `count` whole blocks of `to`: writes `count * Points::block_size` distances.
void measure_blocks(const Metric& metric, const Points& from, std::size_t point, const Points& to,
                    std::size_t first_block, std::size_t count, float* out);

/// The extent of some points along one term's axis; unbounded if one of them is missing there.
struct Extent {
  float low = 0;
  float high = 0;
};

/// Which points of a block may be within their radius of a point in the box: a bit for each.
unsigned may_reach_box(const Metric& metric, const Points& from, std::size_t block,
                       const float* radii, const Extent* box);

/// Where `distances[i] < least[i]`, lowers `least[i]` and sets `owners[i]`, for whole blocks.
void keep_nearer(const float* distances, std::uint32_t owner, std::size_t blocks, float* least,
                 std::uint32_t* owners);

}  // namespace aq
