#include "cluster/sample.hpp"

#include <algorithm>
#include <utility>

namespace aq {

RowList plain_sample(RowSpan rows, std::size_t count, std::uint64_t seed) {
  RowList sample;
  Random random(seed);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (random.below(rows.size() - i) < count - sample.size()) sample.push_back(rows[i]);
  }
  return sample;
}

RowList stratified_sample(RowList points, std::span<const Code> classes, std::size_t count,
                          Random& random) {
  std::vector<double> sizes(std::ranges::max(classes) + 1);
  for (const Row point : points) ++sizes[classes[point]];
  random.shuffle(points);

  // A point's turn comes when the share of its class that is already drawn is the lowest.
  std::vector<double> drawn(sizes.size());
  std::vector<std::pair<double, std::size_t>> turns;
  turns.reserve(points.size());
  for (const Row point : points) {
    turns.emplace_back(drawn[classes[point]]++ / sizes[classes[point]], turns.size());
  }
  RowList sample(std::min(count, points.size()));
  std::ranges::nth_element(turns, turns.begin() + std::ssize(sample));
  for (std::size_t i = 0; i < sample.size(); ++i) sample[i] = points[turns[i].second];
  std::ranges::sort(sample);
  return sample;
}

}  // namespace aq
