#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "induce/weighted/search/bins.hpp"

namespace aq::weighted {

/// The sign that a rule's weight must have, or the way in which the odds must go with an attribute.
enum class Trend : std::int8_t { falling = -1, free = 0, rising = 1 };

inline Trend operator*(Trend a, Trend b) {
  return static_cast<Trend>(std::to_underlying(a) * std::to_underlying(b));
}
inline bool has_sign(double weight, Trend sign) { return std::to_underlying(sign) * weight >= 0; }

/// Sets of sampled cases, laid out to be judged eight at a time.
struct Parts {
  std::vector<std::uint32_t> ups;
  std::vector<std::uint32_t> downs;
  std::size_t size = 0;

  void resize(std::size_t count);
  void set(std::size_t i, Pull pull) {
    ups[i] = pull.up;
    downs[i] = pull.down;
  }
};

/// About the deviance that is gained by giving a part of some cases a weight of its own. With no
/// signal the errors that pull up and down are equal, and each is about the curvature, so that the
/// gain is about chi-squared.
struct Contrast {
  struct Best {
    std::uint32_t place = 0;
    float gain = 0;
  };

  Pull whole;
  /// The error that one unit of a Pull stands for.
  float unit = 1;
  /// Error that counts against a part of few cases.
  float smoothing = 0;
  /// Cases that are in every part beside its own.
  Pull always;

  /// 0 if the part's weight would not have this sign.
  float gain(Pull part, Trend sign) const;

  /// The first part with the highest gain or, if `is_flipped`, the first whose complement in
  /// `known` has. A part that has none of `known`, or all, gains nothing.
  Best best(const Parts& parts, Pull known, bool is_flipped, Trend sign) const;
};

}  // namespace aq::weighted
