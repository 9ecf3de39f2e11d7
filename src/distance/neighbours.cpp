#include "aq/distance/neighbours.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "aq/core/order.hpp"
#include "aq/core/parallel.hpp"
#include "distance/kernel.hpp"
#include "distance/search/search.hpp"

namespace aq {
namespace {

/// Whether measuring them all is quicker than building and walking a tree.
bool are_few(const Metric& metric, const Points& points) {
  constexpr std::size_t overhead = 3;  // What a distance costs beyond its terms.
  return points.size() <= 400 || points.size() * (metric.terms().size() + overhead) <= 10'000;
}

/// Each point in turn against a run of queries that stays in the cache.
NeighbourLists nearest_of_few(const Metric& metric, const Points& points, const Points& queries) {
  constexpr std::size_t run = 128;
  RowList order = first_rows(points.size());
  sort_ascending(order, tie_order);
  NeighbourLists lists{1, std::vector<Neighbour>(queries.size())};
  const auto search_run = [&](std::size_t first, std::size_t end) {
    const std::size_t blocks = (end - first + Points::block_size - 1) / Points::block_size;
    std::array<float, run> distances;
    std::array<float, run> least;
    std::array<std::uint32_t, run> owners{};
    least.fill(std::numeric_limits<float>::infinity());
    for (const Row point : order) {
      measure_blocks(metric, points, point, queries, first / Points::block_size, blocks,
                     distances.data());
      keep_nearer(distances.data(), point, blocks, least.data(), owners.data());
    }
    for (std::size_t i = 0; i < end - first; ++i) lists.all[first + i] = {least[i], owners[i]};
  };
  const std::size_t terms = queries.size() * points.size() * points.dimensions();
  parallel_for_runs(queries.size(), run, terms > 2'000'000, search_run);
  return lists;
}

}  // namespace

NeighbourLists nearest(const Metric& metric, const Points& points, const Points& queries,
                       std::size_t k) {
  const std::size_t length = std::min(k, points.size());
  if (length == 0) return {};
  if (length == 1 && are_few(metric, points)) return nearest_of_few(metric, points, queries);

  NeighbourLists lists{length, std::vector<Neighbour>(queries.size() * length)};
  const NeighbourSearch search(metric, points);
  search.search(queries, length, [&](std::size_t query, std::span<Neighbour> groups) {
    thread_local std::vector<Neighbour> found;
    found.clear();
    for (const Neighbour group : groups) {
      const auto members = search.twins().members(group.point);
      for (const std::uint32_t point : members.first(std::min(length, members.size()))) {
        found.push_back({group.distance, point});
      }
    }
    std::ranges::partial_sort_copy(found, std::span(lists.all).subspan(query * length, length),
                                   nearer);
  });
  return lists;
}

}  // namespace aq
