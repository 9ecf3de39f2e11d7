#include "distance/search/twins.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "aq/distance/neighbours.hpp"

namespace aq {

Twins::Twins(const Metric& metric, const Points& points)
    : group_of_(points.size()), members_(points.size()) {
  const auto bits = [&](std::size_t point, const Metric::Term& term) {
    return std::bit_cast<std::uint32_t>(points.at(point, term.axis));
  };
  std::vector<std::uint64_t> hashes(points.size());
  points.for_runs([&](std::size_t first, std::size_t end) {
    for (const Metric::Term& term : metric.terms()) {
      for (std::size_t i = first; i < end; ++i) {
        hashes[i] = (std::rotl(hashes[i], 23) + bits(i, term)) * 0x9e3779b97f4a7c15U;
      }
    }
  });
  const auto equal = [&](std::size_t a, std::size_t b) {
    return hashes[a] == hashes[b] &&
           std::ranges::all_of(metric.terms(), [&](const Metric::Term& term) {
             return bits(a, term) == bits(b, term);
           });
  };

  constexpr std::uint32_t vacant = ~std::uint32_t{0};
  std::vector<std::uint32_t> firsts(std::bit_ceil(2 * points.size() + 2), vacant);
  starts_.reserve(points.size() + 1);
  for (std::uint32_t point = 0; point < points.size(); ++point) {
    std::size_t slot = hashes[point] >> (64 - std::countr_zero(firsts.size()));
    while (firsts[slot] != vacant && !equal(firsts[slot], point)) {
      slot = (slot + 1) & (firsts.size() - 1);
    }
    if (firsts[slot] == vacant) {
      firsts[slot] = point;
      group_of_[point] = starts_.size();
      starts_.push_back(1);
    } else {
      ++starts_[group_of_[point] = group_of_[firsts[slot]]];
    }
  }

  // A counting sort: each group's end moves back to its start.
  starts_.push_back(0);
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  for (std::uint32_t point = 0; point < points.size(); ++point) {
    members_[--starts_[group_of_[point]]] = point;
  }
  for (std::size_t group = 0; group < group_count(); ++group) {
    if (members(group).size() == 1) continue;
    std::ranges::sort(members_.begin() + starts_[group], members_.begin() + starts_[group + 1], {},
                      tie_order);
  }
}

}  // namespace aq
