#include <algorithm>
#include <cmath>

#include "table/inference/coding.hpp"

namespace aq {
namespace {

struct Entry {
  double number;
  Code index;
};

/// Deals the entries into equal ranges of numbers, and each range again: linear time unless they
/// are so skewed that `depth` runs out. Leaves them in `entries`; `spare` is as long.
void sort_by_ranges(std::span<Entry> entries, std::span<Entry> spare, int depth) {
  constexpr std::size_t few = 24;
  constexpr std::size_t most_ranges = 2048;
  double low = entries.front().number;
  double high = low;
  for (const Entry& entry : entries) {
    low = std::min(low, entry.number);
    high = std::max(high, entry.number);
  }
  if (low == high) return;
  const std::size_t ranges = std::min(2 * entries.size(), most_ranges);
  const double scale = static_cast<double>(ranges - 1) / (high - low);
  if (depth == 0 || !std::isnormal(scale)) {
    std::ranges::sort(entries, {}, &Entry::number);
    return;
  }
  const auto range_of = [=](const Entry& entry) {
    return static_cast<std::ptrdiff_t>((entry.number - low) * scale);
  };
  std::vector<Code> ends(ranges + 1);
  for (const Entry& entry : entries) ++ends[range_of(entry) + 1];
  for (std::size_t range = 1; range < ranges; ++range) ends[range] += ends[range - 1];
  for (const Entry& entry : entries) spare[ends[range_of(entry)]++] = entry;
  for (std::size_t range = 0, begin = 0; range < ranges; begin = ends[range++]) {
    const std::size_t size = ends[range] - begin;
    if (size > few) sort_by_ranges(spare.subspan(begin, size), entries.first(size), depth - 1);
  }
  // Only entries within a small range are still out of order.
  for (std::size_t sorted = 0; sorted < entries.size(); ++sorted) {
    std::size_t at = sorted;
    for (; at > 0 && entries[at - 1].number > spare[sorted].number; --at) {
      entries[at] = entries[at - 1];
    }
    entries[at] = spare[sorted];
  }
}

}  // namespace

std::vector<double> rank(std::span<const double> numbers, std::span<Code> ranks) {
  std::vector<Entry> entries;
  entries.reserve(numbers.size());
  for (Code index = 0; index < numbers.size(); ++index) {
    if (!std::isnan(numbers[index])) entries.push_back({numbers[index], index});
  }
  if (entries.empty()) return {};
  {
    std::vector<Entry> spare(entries.size());
    sort_by_ranges(entries, spare, 4);
  }
  Code levels = 0;
  double last = entries.front().number;
  for (const Entry& entry : entries) {
    levels += static_cast<Code>(entry.number != last);
    last = entry.number;
    ranks[entry.index] = levels;
    entries[levels].number = last;
  }
  std::vector<double> ascending(levels + 1);
  for (Code level = 0; level <= levels; ++level) ascending[level] = entries[level].number;
  return ascending;
}

}  // namespace aq
