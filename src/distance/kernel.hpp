#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "aq/distance/metric.hpp"

// The vector code of the distance. Each lane is one pair of points and adds its attributes in the
// order of Metric::terms(), so no result depends on the width of the processor's registers.

namespace aq {

/// From one point to `count` whole blocks of `to`: writes `count * Points::block_size` distances.
void measure_blocks(const Metric& metric, const Points& from, std::size_t point, const Points& to,
                    std::size_t first_block, std::size_t count, float* out);

/// Bounds some points along the axes where that is worth testing, in the order of the terms.
struct Box {
  struct Side {
    Metric::Term term;
    float low = 0;
    float high = 0;
  };
  std::vector<Side> numeric;
  std::vector<Side> nominal;
};

/// Which points of a block may be within their radius of a point in the box: a bit for each.
unsigned may_reach_box(const Metric& metric, const Points& from, std::size_t block,
                       const float* radii, const Box& box);

/// Where `distances[i] < least[i]`, lowers `least[i]` and sets `owners[i]`, for whole blocks.
void keep_nearer(const float* distances, std::uint32_t owner, std::size_t blocks, float* least,
                 std::uint32_t* owners);

}  // namespace aq
