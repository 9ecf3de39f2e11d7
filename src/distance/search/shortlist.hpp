#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "aq/distance/neighbours.hpp"

namespace aq {

/// Distances within this ratio count as equal: it covers the rounding of their sums.
inline constexpr float tie_ratio = 1 + 0x1p-20F;

/// The groups of twins that may be among one query's `k` nearest points, or tie with the last.
class Shortlist {
 public:
  /// Takes a group of `copies` points, and lowers `radius`, beyond which none can count any more.
  void admit(Neighbour group, std::size_t copies, std::size_t k, float& radius) {
    found_.push_back(group);
    for (; copies > 0; --copies) {
      if (least_.size() == k) {
        if (group.distance >= least_.front()) break;
        std::ranges::pop_heap(least_);
        least_.pop_back();
      }
      least_.push_back(group.distance);
      std::ranges::push_heap(least_);
    }
    if (least_.size() == k) radius = least_.front() * tie_ratio;
  }

  /// Forgets the others.
  std::span<Neighbour> within(float radius) {
    std::erase_if(found_, [radius](Neighbour n) { return n.distance > radius; });
    return found_;
  }

  std::size_t size() const { return found_.size(); }

 private:
  /// A heap of the k smallest distances so far.
  std::vector<float> least_;
  std::vector<Neighbour> found_;
};

}  // namespace aq
