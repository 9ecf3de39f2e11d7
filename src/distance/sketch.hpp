#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "aq/distance/metric.hpp"

namespace aq {

/// Points rounded to a byte an attribute. The distance between the bytes, which a processor takes
/// 32 at a time, less what rounding may have added, bounds the true distance from below. That rules
/// out most blocks before they are measured, and never changes a result.
class Sketch {
 public:
  /// Blocks are screened two at a time.
  static constexpr std::size_t pair_size = 2 * Points::block_size;

  /// Sketched points in rows of `words` x 8 bytes.
  struct Probes {
    std::vector<std::uint64_t> words;
    /// What rounding may have added to each one's distances; infinite if it lacks a sketched
    /// attribute.
    std::vector<float> errors;
  };

  /// One that rules nothing out.
  Sketch() = default;
  /// `points` fill whole pairs of blocks.
  Sketch(const Metric& metric, const Points& points);

  Probes probes(const Points& queries) const;

  /// A bit for each of `count` blocks, at most 16 and in whole pairs, that may hold a point within
  /// `radius` of the query.
  unsigned screen(const Probes& probes, std::size_t query, float radius, std::size_t first_block,
                  std::size_t count) const;

 private:
  /// A number takes the byte `coordinate * gain + offset`, rounded and clamped.
  struct Ruler {
    std::uint32_t axis = 0;
    float gain = 0;
    float offset = 0;
  };
  /// A nominal value sits at a corner of a cross, two corners a byte, at most `2 * arm` apart.
  struct Cross {
    std::uint32_t axis = 0;
    std::size_t bytes = 0;
    int arm = 0;
    std::vector<std::uint8_t> corners;
  };

  void plan(const Metric& metric, const Points& points);
  /// Writes a point's bytes, and returns their error.
  float draw(const float* point, std::uint64_t* words) const;

  Norm norm_ = Norm::manhattan;
  std::vector<Ruler> rulers_;
  std::vector<Cross> crosses_;
  std::size_t words_ = 0;
  /// The most that one unit of distance can amount to in bytes.
  float steps_ = 0;
  float worst_error_ = 0;
  /// By pair of blocks, then word, then point.
  std::vector<std::uint64_t> packed_;
};

}  // namespace aq
