#include <algorithm>
#include <array>
#include <iterator>
#include <limits>
#include <numeric>
#include <tuple>

#include "cluster/partition.hpp"
#include "cluster/searches.hpp"
#include "distance/runs.hpp"

namespace aq {
namespace {

constexpr float infinity = std::numeric_limits<float>::infinity();

/// The clusters of one level of the hierarchy, each named by one of its points. Two clusters are
/// neighbours if one is the other's nearest, by the mean distance between their points.
class Level {
 public:
  explicit Level(const Space& space);

  std::size_t size() const { return names_.size(); }
  /// Merges the neighbours whose union adds the fewest minority rows, and of those the nearest.
  void merge_best();
  /// Ascending, and without twins.
  RowList medoids() const;

 private:
  struct Node {
    RowList members;
    std::vector<std::uint32_t> counts;
    Neighbour nearest;
    /// No cluster but `nearest` is nearer than this. Merging others cannot change that.
    float clearance = 0;
    /// The minority rows that a merger with `nearest` would add.
    std::size_t cost = 0;
  };

  float* linkage(Row cluster) { return &linkages_[cluster * space_.size()]; }
  void find_nearest(Row cluster);
  void price(Row cluster);
  void add_distances(const RowList& first, const RowList& second);
  void merge(Row kept, Row absorbed);
  void relink(Row other, Row kept, Row absorbed, float absorbed_share);
  /// The lowest merges next.
  auto turn(Row cluster) const {
    return std::tuple(nodes_[cluster].cost, nodes_[cluster].nearest.distance, tie_order(cluster));
  }
  Row first_turn(RowSpan clusters) const;

  const Space& space_;
  RowList names_;
  /// The cluster that merges next, with its nearest.
  Row next_ = 0;
  std::vector<Node> nodes_;
  AlignedVector<float> linkages_;
  /// From each point to the others of its cluster.
  std::vector<double> totals_;
};

Level::Level(const Space& space)
    : space_(space),
      names_(first_rows(space.size())),
      nodes_(space.size()),
      linkages_(space.size() * space.size()),
      totals_(space.size()) {
  for (const Row point : names_) {
    nodes_[point].members = {point};
    nodes_[point].counts.resize(space.class_codes());
    nodes_[point].counts[space.class_of(point)] = 1;
  }
  const auto measure = [&](std::size_t point) {
    space.metric().distances(space.points(), point, space.points(), {linkage(point), size()});
    find_nearest(point);
  };
  parallel_for(size(), measure, size() > 500);
  next_ = first_turn(names_);
}

void Level::find_nearest(Row cluster) {
  const float* const distances = linkage(cluster);
  Neighbour nearest{infinity, cluster};
  float clearance = infinity;
  for (const Row other : names_) {
    if (distances[other] > clearance || other == cluster) continue;
    clearance = std::max(nearest.distance, distances[other]);
    if (nearer({distances[other], other}, nearest)) nearest = {distances[other], other};
  }
  nodes_[cluster].nearest = nearest;
  nodes_[cluster].clearance = clearance;
  price(cluster);
}

void Level::price(Row cluster) {
  Node& node = nodes_[cluster];
  const std::vector<std::uint32_t>& others = nodes_[node.nearest.point].counts;
  std::uint32_t together = 0;
  for (Code code = 0; code < others.size(); ++code) {
    together = std::max(together, node.counts[code] + others[code]);
  }
  node.cost = std::ranges::max(node.counts) + std::ranges::max(others) - together;
}

void Level::add_distances(const RowList& first, const RowList& second) {
  Targets(space_, second).visit(first, [&](std::size_t i, const float* distances) {
    for (std::size_t j = 0; j < second.size(); ++j) totals_[second[j]] += distances[j];
    totals_[first[i]] += std::accumulate(distances, distances + second.size(), 0.0);
  });
}

Row Level::first_turn(RowSpan clusters) const {
  Row first = clusters.front();
  auto lowest = turn(first);
  for (const Row cluster : clusters) {
    if (turn(cluster) < lowest) lowest = turn(first = cluster);
  }
  return first;
}

void Level::merge_best() {
  const Row first = next_;
  const Row second = nodes_[first].nearest.point;
  if (nodes_[first].members.size() < nodes_[second].members.size()) return merge(second, first);
  merge(first, second);
}

void Level::merge(Row kept, Row absorbed) {
  Node& node = nodes_[kept];
  const Node gone = std::move(nodes_[absorbed]);
  std::erase(names_, absorbed);
  add_distances(node.members, gone.members);
  RowList members;
  std::ranges::merge(node.members, gone.members, std::back_inserter(members));
  node.members = std::move(members);
  std::ranges::transform(node.counts, gone.counts, node.counts.begin(), std::plus());

  const auto share =
      static_cast<float>(gone.members.size()) / static_cast<float>(node.members.size());
  constexpr std::size_t runs = 4;
  const std::size_t run = size() / runs + 1;
  std::array<Row, runs> firsts;
  firsts.fill(kept);
  node.cost = std::numeric_limits<std::size_t>::max();  // Its turn is not known yet.
  parallel_runs(size(), run, size() > 400, [&](std::size_t first, std::size_t end) {
    const RowSpan others = RowSpan(names_).subspan(first, end - first);
    for (const Row other : others) {
      if (other != kept) relink(other, kept, absorbed, share);
    }
    firsts[first / run] = first_turn(others);
  });
  find_nearest(kept);
  next_ = first_turn(firsts);
  if (turn(kept) < turn(next_)) next_ = kept;
}

void Level::relink(Row other, Row kept, Row absorbed, float absorbed_share) {
  float& distance = linkage(kept)[other];
  distance += absorbed_share * (linkage(absorbed)[other] - distance);
  linkage(other)[kept] = distance;

  Node& node = nodes_[other];
  if (node.nearest.point != kept && node.nearest.point != absorbed) return;
  if (distance > node.clearance) return find_nearest(other);
  node.nearest = {distance, kept};
  price(other);
}

RowList Level::medoids() const {
  RowList medoids;
  for (const Row cluster : names_) {
    medoids.push_back(
        space_.first_twin(std::ranges::min(nodes_[cluster].members, {}, [this](Row point) {
          return std::pair(totals_[point], tie_order(point));
        })));
  }
  std::ranges::sort(medoids);
  medoids.erase(std::unique(medoids.begin(), medoids.end()), medoids.end());
  return medoids;
}

}  // namespace

RowList ahsc(const Space& space, std::size_t most_clusters, const Monitor& monitor) {
  Level level(space);
  const auto merge = [&] {
    level.merge_best();
    monitor.progress("AHSC mergers", space.size() - level.size(), space.size() - 1);
  };
  while (level.size() > most_clusters) merge();

  // A level is scored as it would be used: with each row at its nearest medoid.
  RowList best = level.medoids();
  Partition partition(space, best);
  for (double least = partition.q(); level.size() > 1;) {
    merge();
    partition.become(level.medoids());
    if (partition.q() > least) continue;
    least = partition.q();
    best = partition.representatives();
  }
  return best;
}

}  // namespace aq
