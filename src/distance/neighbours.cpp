#include "aq/distance/neighbours.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "aq/core/parallel.hpp"
#include "distance/kernel.hpp"
#include "distance/search.hpp"

namespace aq {
namespace {

/// Up to this many points, measuring them all is quicker than building and walking a tree.
constexpr std::size_t few_points = 400;

/// Each point in turn against a run of queries that stays in the cache.
NeighbourLists nearest_of_few(const Metric& metric, const Points& points, const Points& queries) {
  constexpr std::size_t run = 128;
  RowList order = first_rows(points.size());
  std::ranges::sort(order, {}, tie_order);
  NeighbourLists lists{1, std::vector<Neighbour>(queries.size())};
  parallel_for((queries.size() + run - 1) / run,
               [&](std::size_t number) {
                 const std::size_t first = number * run;
                 const std::size_t count = std::min(run, queries.size() - first);
                 const std::size_t blocks = (count + Points::block_size - 1) / Points::block_size;
                 std::array<float, run> distances;
                 std::array<float, run> least;
                 std::array<std::uint32_t, run> owners{};
                 least.fill(std::numeric_limits<float>::infinity());
                 for (const Row point : order) {
                   measure_blocks(metric, points, point, queries, first / Points::block_size,
                                  blocks, distances.data());
                   keep_nearer(distances.data(), point, blocks, least.data(), owners.data());
                 }
                 for (std::size_t i = 0; i < count; ++i)
                   lists.all[first + i] = {least[i], owners[i]};
               },
               queries.size() * points.size() * points.dimensions() > 8'000'000);
  return lists;
}

NeighbourLists search_lists(const Metric& metric, const Points& points, const Points& queries,
                            std::size_t length, bool skip_own, const Monitor& monitor) {
  NeighbourLists lists{length, std::vector<Neighbour>(queries.size() * length)};
  if (length == 0) return lists;
  const NeighbourSearch search(metric, points);
  const std::size_t wanted = length + (skip_own ? 1 : 0);
  const auto list = [&](std::size_t query, std::span<Neighbour> groups) {
    std::vector<Neighbour> found;
    found.reserve(wanted + groups.size());
    for (const Neighbour group : groups) {
      const auto members = search.twins().members(group.point);
      for (const std::uint32_t point : members.first(std::min(wanted, members.size()))) {
        if (!skip_own || point != query) found.push_back({group.distance, point});
      }
    }
    std::ranges::sort(found, [](Neighbour a, Neighbour b) { return nearer(a, b); });
    std::copy_n(found.begin(), length, &lists.all[query * length]);
  };
  search.search(queries, wanted, list, monitor);
  return lists;
}

}  // namespace

NeighbourLists nearest(const Metric& metric, const Points& points, const Points& queries,
                       std::size_t k, const Monitor& monitor) {
  const std::size_t length = std::min(k, points.size());
  if (length == 1 && points.size() <= few_points) return nearest_of_few(metric, points, queries);
  return search_lists(metric, points, queries, length, false, monitor);
}

NeighbourLists nearest_others(const Metric& metric, const Points& points, std::size_t k,
                              const Monitor& monitor) {
  const std::size_t others = std::max<std::size_t>(points.size(), 1) - 1;
  return search_lists(metric, points, points, std::min(k, others), true, monitor);
}

}  // namespace aq
