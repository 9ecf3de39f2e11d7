#include <algorithm>
#include <array>
#include <limits>
#include <numeric>
#include <tuple>

#include "aq/core/parallel.hpp"
#include "cluster/searches/searches.hpp"
#include "cluster/space/partition.hpp"

namespace aq {
namespace {

constexpr float no_distance = std::numeric_limits<float>::infinity();

/// The nearest of the clusters offered to it.
struct Nearest {
  Neighbour neighbour{no_distance, vacant};
  /// No other is nearer than this. Merging others cannot change that.
  float clearance = no_distance;

  void offer(Neighbour other) {
    if (other.distance > clearance) return;
    clearance = std::max(neighbour.distance, other.distance);
    if (nearer(other, neighbour)) neighbour = other;
  }
  void offer(const Nearest& others) {
    offer(others.neighbour);
    clearance = std::min(clearance, others.clearance);
  }
};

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
    Nearest nearest;
    /// The minority rows that a merger with `nearest` would add.
    std::size_t cost = 0;
  };

  float* linkage(Row cluster) { return &linkages_[cluster * space_.size()]; }
  void find_nearest(Row cluster);
  void price(Row cluster);
  /// Adds `second` to `first`, and their distances to the totals.
  void join(RowList& first, const RowList& second);
  void merge(Row kept, Row absorbed);
  Nearest relink(RowSpan others, Row kept, Row absorbed, float absorbed_share);
  /// The lowest merges next.
  auto turn(Row cluster) const {
    return std::tuple(nodes_[cluster].cost, nodes_[cluster].nearest.neighbour.distance,
                      tie_order(cluster));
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
  parallel_for_runs(size(), 32, size() > 500, [&](std::size_t first, std::size_t end) {
    space.metric().distances(space.points(), first, end - first, space.points(),
                             {linkage(first), (end - first) * size()});
    for (Row point = first; point < end; ++point) find_nearest(point);
  });
  next_ = first_turn(names_);
}

void Level::find_nearest(Row cluster) {
  const float* const distances = linkage(cluster);
  Nearest nearest;
  for (const Row other : names_) {
    if (other != cluster) nearest.offer(Neighbour{distances[other], other});
  }
  nodes_[cluster].nearest = nearest;
  price(cluster);
}

void Level::price(Row cluster) {
  Node& node = nodes_[cluster];
  if (size() == 1) return;
  const std::vector<std::uint32_t>& others = nodes_[node.nearest.neighbour.point].counts;
  std::uint32_t together = 0;
  for (Code code = 0; code < others.size(); ++code) {
    together = std::max(together, node.counts[code] + others[code]);
  }
  node.cost = std::ranges::max(node.counts) + std::ranges::max(others) - together;
}

void Level::join(RowList& first, const RowList& second) {
  constexpr std::size_t run = 256;
  // From each of `second` to each run of `first`.
  std::vector<double> sums((first.size() / run + 1) * second.size());
  const auto measure = [&](std::size_t start, std::size_t end) {
    const RowSpan part = RowSpan(first).subspan(start, end - start);
    std::array<double, run> to_second{};
    Targets(space_, {part.begin(), part.end()})
        .visit(second, [&](std::size_t i, const float* distances) {
          for_lanes(part.size(), [&](std::size_t j) { to_second[j] += distances[j]; });
          sums[start / run * second.size() + i] =
              std::accumulate(distances, distances + part.size(), 0.0);
        });
    for (std::size_t j = 0; j < part.size(); ++j) totals_[part[j]] += to_second[j];
  };
  parallel_for_runs(first.size(), run, true, measure);
  for (std::size_t i = 0; i < sums.size(); ++i) totals_[second[i % second.size()]] += sums[i];
  const auto added = first.insert(first.end(), second.begin(), second.end());
  std::inplace_merge(first.begin(), added, first.end());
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
  const Row second = nodes_[first].nearest.neighbour.point;
  if (nodes_[first].members.size() < nodes_[second].members.size()) return merge(second, first);
  merge(first, second);
}

void Level::merge(Row kept, Row absorbed) {
  Node& node = nodes_[kept];
  const Node gone = std::move(nodes_[absorbed]);
  names_.erase(std::ranges::lower_bound(names_, absorbed));
  std::ranges::transform(node.counts, gone.counts, node.counts.begin(), std::plus());
  node.cost = std::numeric_limits<std::size_t>::max();  // Its turn is not known yet.
  const float share = static_cast<float>(gone.members.size()) /
                      static_cast<float>(node.members.size() + gone.members.size());

  // A thread mostly gets the same run of clusters as last time, which is still in its cache.
  // Whichever ends first joins the members.
  const std::size_t runs = std::clamp<std::size_t>(size() / 200, 1, thread_limit());
  std::vector<Nearest> nearest(runs);
  RowList firsts(runs);
  const auto work = [&](std::size_t run) {
    if (run == runs) return join(node.members, gone.members);
    const std::size_t first = size() * run / runs;
    const RowSpan others = RowSpan(names_).subspan(first, size() * (run + 1) / runs - first);
    nearest[run] = relink(others, kept, absorbed, share);
    firsts[run] = first_turn(others);
  };
  parallel_for(runs + 1, work, runs > 1);

  node.nearest = {};
  for (const Nearest& of_run : nearest) node.nearest.offer(of_run);
  price(kept);
  next_ = first_turn(firsts);
  if (turn(kept) < turn(next_)) next_ = kept;
}

Nearest Level::relink(RowSpan others, Row kept, Row absorbed, float absorbed_share) {
  constexpr std::size_t ahead = 16;  // Each write to a column of the matrix misses the cache.
  Nearest to_kept;
  for (std::size_t i = 0; i < others.size(); ++i) {
    if (i + ahead < others.size()) __builtin_prefetch(&linkage(others[i + ahead])[kept], 1);
    const Row other = others[i];
    if (other == kept) continue;
    float& distance = linkage(kept)[other];
    distance += absorbed_share * (linkage(absorbed)[other] - distance);
    linkage(other)[kept] = distance;
    to_kept.offer(Neighbour{distance, other});

    Nearest& nearest = nodes_[other].nearest;
    if (nearest.neighbour.point != kept && nearest.neighbour.point != absorbed) continue;
    if (distance > nearest.clearance) {
      find_nearest(other);
    } else {
      nearest.neighbour = {distance, kept};
      price(other);
    }
  }
  return to_kept;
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
  VoronoiPartition partition(space, best);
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
