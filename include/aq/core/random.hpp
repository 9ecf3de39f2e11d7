#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

namespace aq {

/// SplitMix64. The standard distributions and std::shuffle differ between standard libraries;
/// these draws do not.
class Random {
 public:
  /// Give each work item its own `stream`, so that results do not depend on the threads.
  explicit Random(std::uint64_t seed, std::uint64_t stream = 0)
      : state_(mix(mix(seed + gamma) + stream)) {}

  std::uint64_t next() { return mix(state_ += gamma); }

  /// Uniform in [0, bound), for a bound below 2^32.
  std::size_t below(std::size_t bound) { return ((next() >> 32U) * bound) >> 32U; }

  /// Uniform in [0, 1).
  double unit() { return static_cast<double>(next() >> 11U) * 0x1p-53; }

  template <class Items>
  void shuffle(Items& items) {
    for (std::size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[below(i)]);
  }

 private:
  static constexpr std::uint64_t gamma = 0x9e3779b97f4a7c15U;

  static std::uint64_t mix(std::uint64_t z) {
    z = (z ^ (z >> 30U)) * 0xbf58476d1ce4e5b9U;
    z = (z ^ (z >> 27U)) * 0x94d049bb133111ebU;
    return z ^ (z >> 31U);
  }

  std::uint64_t state_;
};

}  // namespace aq
