#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "aq/distance/metric.hpp"
#include "distance/search/screen.hpp"

namespace aq {

/// Points rounded to a byte an attribute. The distance between the bytes, which a processor takes
/// 32 at a time, less what rounding may have added, bounds the true distance from below. That rules
/// out most blocks before they are measured, and never changes a result.
class Sketch {
 public:
  /// How a sketched point's distances relate to the true ones.
  struct Fit {
    /// What rounding may have added.
    float error = 0;
    /// The most that one unit of distance can amount to in bytes.
    float steps = 0;
    bool has_gaps = false;
  };
  /// Sketched points in rows of words.
  struct Probes {
    std::vector<std::uint64_t> words;
    std::vector<Fit> fits;
  };

  /// One that rules nothing out.
  Sketch() = default;
  /// `points` fill whole pairs of blocks.
  Sketch(const Metric& metric, const Points& points);

  Probes probes(const Points& queries) const;

  /// What the bytes of a point within `radius` of the query may differ by; -1 for a negative
  /// radius.
  std::int32_t limit(const Probes& probes, std::size_t query, float radius) const;

  /// A bit for each of `count` blocks, at most 16 and in whole pairs, that may hold a point within
  /// `radius` of the query, or within its own if `limits` has each point's limit() at its
  /// limit_place. `gaps` says whether a point there may have a missing cell.
  unsigned screen(const Probes& probes, std::size_t query, float radius, std::size_t first_block,
                  std::size_t count, bool gaps, std::span<const std::int32_t> limits) const;

 private:
  /// A number takes the byte `coordinate * gain + offset`, rounded and clamped.
  struct Ruler {
    std::uint32_t axis = 0;
    float gain = 0;
    float offset = 0;
    float weight = 0;
  };
  /// A nominal value sits at a corner of a cross, two corners a byte, at most `2 * arm` apart.
  struct Cross {
    std::uint32_t axis = 0;
    std::size_t bytes = 0;
    int arm = 0;
    float weight = 0;
    std::vector<std::uint8_t> corners;
  };

  void plan(const Metric& metric, const Points& points);
  /// Writes a point's bytes.
  Fit draw(const float* point, std::uint64_t* words) const;

  Norm norm_ = Norm::manhattan;
  std::vector<Ruler> rulers_;
  std::vector<Cross> crosses_;
  std::size_t words_ = 0;
  /// The bytes for a weighted difference of 1, and the weight of all terms; both rounded up.
  float per_unit_ = 0;
  float total_weight_ = 0;
  float worst_error_ = 0;
  /// By pair of blocks, then word, then point.
  AlignedVector<std::uint64_t> packed_;
};

}  // namespace aq
