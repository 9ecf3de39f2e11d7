#include "distance/search/search.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <limits>
#include <numeric>

#include "aq/core/parallel.hpp"

namespace aq {
namespace {

constexpr std::size_t block_size = Points::block_size;
constexpr std::size_t batch_size = 64;
constexpr std::string_view stage = "finding neighbours";
/// A bit for each query of a batch.
using QuerySet = std::uint64_t;

std::vector<std::uint32_t> one_of_each(const Twins& twins) {
  std::vector<std::uint32_t> points(twins.group_count());
  for (std::size_t group = 0; group < points.size(); ++group) {
    points[group] = twins.members(group).front();
  }
  return points;
}

/// The queries, sorted by the leaves where they would be.
RowList by_home(const KdTree& tree, const Points& queries) {
  std::vector<std::uint32_t> homes(queries.size());
  queries.for_runs([&](std::size_t first, std::size_t end) {
    for (std::size_t query = first; query < end; ++query) homes[query] = tree.home(queries, query);
  });
  std::vector<std::uint32_t> starts(tree.nodes.size() + 1);
  for (const std::uint32_t home : homes) ++starts[home + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  RowList order(queries.size());
  for (Row query = 0; query < order.size(); ++query) order[starts[homes[query]]++] = query;
  return order;
}

}  // namespace

template <class Use>
void NeighbourSearch::scan(const Points& queries, const Sketch::Probes& probes, std::size_t query,
                           float radius, const KdTree::Node& leaf,
                           std::span<const std::int32_t> limits, const Use& use) const {
  const std::size_t first_block = leaf.first / block_size;
  const std::size_t pairs = (leaf.count + pair_size - 1) / pair_size;
  unsigned blocks =
      sketch_.screen(probes, query, radius, first_block, 2 * pairs, leaf.has_gaps, limits);
  while (blocks != 0) {
    const std::size_t start = std::countr_zero(blocks);
    const std::size_t run = std::countr_one(blocks >> start);
    blocks &= ~0U << (start + run);
    std::array<float, KdTree::leaf_size> distances;
    measure_blocks(metric_, queries, query, tree_.slots, first_block + start, run,
                   &distances[start * block_size]);
    const std::size_t end = std::min<std::size_t>((start + run) * block_size, leaf.count);
    for (std::size_t i = start * block_size; i < end; ++i) use(leaf.first + i, distances[i]);
  }
}

void NeighbourSearch::admit(Shortlist& list, float distance, std::uint32_t point, std::size_t k,
                            float& radius) const {
  const std::uint32_t group = twins_.group_of(point);
  list.admit({distance, group}, twins_.members(group).size(), k, radius);
}

/// Queries that lie near each other walk the tree together: they share each box test, and each
/// leaf is read from memory once for all of them.
class NeighbourSearch::Batch {
 public:
  Batch(const NeighbourSearch& search, Points queries, std::size_t k)
      : search_(search),
        tree_(search.tree_),
        queries_(std::move(queries)),
        probes_(search.sketch_.probes(queries_)),
        k_(k) {
    radii_.fill(std::numeric_limits<float>::infinity());
    for (std::size_t query = 0; query < queries_.size(); ++query) {
      scan_own_value(query);
      homes_[query] = tree_.home(queries_, query);
      scan(query, tree_.nodes[homes_[query]]);
    }
    if (tree_.nodes.size() > 1) descend(0, ~QuerySet{0} >> (batch_size - queries_.size()));
  }

  std::span<Neighbour> neighbours(std::size_t query) { return lists_[query].within(radii_[query]); }
  std::size_t pairs_compared() const { return pairs_compared_; }

 private:
  void descend(std::uint32_t index, QuerySet queries) {
    const KdTree::Node& node = tree_.nodes[index];
    if (node.is_leaf()) {
      for (; queries != 0; queries &= queries - 1) {
        const std::size_t query = std::countr_zero(queries);
        if (homes_[query] != index) scan(query, node);
      }
      return;
    }
    std::array children{index + 1, node.right};
    if (queries_.at(queries_.size() / 2, node.axis) >= node.cut) std::ranges::reverse(children);
    for (const std::uint32_t child : children) {
      if (const QuerySet near = within_reach(child, queries)) descend(child, near);
    }
  }

  QuerySet within_reach(std::uint32_t node, QuerySet queries) const {
    QuerySet near = 0;
    for (std::size_t first = 0; first < queries_.size(); first += block_size) {
      if ((queries >> first & 0xffU) == 0) continue;
      const QuerySet block = may_reach_box(search_.metric_, queries_, first / block_size,
                                           &radii_[first], tree_.boxes[node]);
      near |= block << first;
    }
    return near & queries;
  }

  /// If the query's value is rare, the points that share it.
  void scan_own_value(std::size_t query) {
    const RareValues& rare = tree_.rare;
    if (rare.listed().size() == 0) return;
    const RareValues::Run run = rare.run_of(queries_.at(query, rare.axis()));
    if (run.empty()) return;
    looked_up_ |= QuerySet{1} << query;
    const std::size_t first_block = run.first / block_size;
    std::array<float, RareValues::most_points + block_size> distances;
    measure_blocks(search_.metric_, queries_, query, rare.listed(), first_block,
                   (run.end + block_size - 1) / block_size - first_block, distances.data());
    for (std::size_t place = run.first; place < run.end; ++place) {
      const float distance = distances[place - first_block * block_size];
      if (distance <= radii_[query]) admit(query, distance, rare.point_in(place));
    }
  }

  bool was_looked_up(std::size_t query, std::size_t slot) const {
    const std::size_t axis = tree_.rare.axis();
    return (looked_up_ >> query & 1U) != 0 &&
           tree_.slots.at(slot, axis) == queries_.at(query, axis);
  }

  void scan(std::size_t query, const KdTree::Node& leaf) {
    pairs_compared_ += leaf.count;
    search_.scan(queries_, probes_, query, radii_[query], leaf, {},
                 [&](std::size_t slot, float distance) {
                   if (distance <= radii_[query] && !was_looked_up(query, slot)) {
                     admit(query, distance, tree_.point_in[slot]);
                   }
                 });
  }

  void admit(std::size_t query, float distance, std::uint32_t point) {
    search_.admit(lists_[query], distance, point, k_, radii_[query]);
  }

  const NeighbourSearch& search_;
  const KdTree& tree_;
  const Points queries_;
  const Sketch::Probes probes_;
  const std::size_t k_;
  QuerySet looked_up_ = 0;
  std::array<std::uint32_t, batch_size> homes_{};
  std::array<float, batch_size> radii_{};
  std::array<Shortlist, batch_size> lists_;
  std::size_t pairs_compared_ = 0;
};

/// Every leaf meets every other once, and a distance counts for both its points. In round r leaf i
/// meets leaf i xor r: so near leaves meet first, and no two threads share a leaf.
class NeighbourSearch::Tournament {
 public:
  /// All points keep their shortlists at once. One that outgrows this, by ties, is given up.
  static constexpr std::size_t longest_list = 128;

  Tournament(const NeighbourSearch& search, std::size_t k, const Monitor& monitor)
      : search_(search),
        tree_(search.tree_),
        probes_(search.sketch_.probes(tree_.slots)),
        k_(k),
        radii_(tree_.slots.size(), std::numeric_limits<float>::infinity()),
        lists_(tree_.slots.size()),
        limits_(tree_.slots.size(), -1) {
    for (const KdTree::Node& node : tree_.nodes) {
      if (node.is_leaf() && node.count > 0) leaves_.push_back(node);
    }
    const std::size_t meetings = leaves_.size() * (leaves_.size() + 1) / 2;
    std::atomic<std::size_t> done = 0;
    for (std::size_t round = 0; round < std::bit_ceil(leaves_.size()); ++round) {
      parallel_for_runs(leaves_.size(), 4, true, [&](std::size_t first, std::size_t end) {
        done += play(round, first, end);
      });
      monitor.progress(stage, done, meetings);
    }
  }

  /// Visits all points but those that were given up, which it returns.
  RowList hand_over(const Visit& visit) {
    const auto points_in = [&](std::size_t slot) {
      return search_.twins_.members(search_.twins_.group_of(tree_.point_in[slot]));
    };
    parallel_for(leaves_.size(), [&](std::size_t i) {
      const KdTree::Node& leaf = leaves_[i];
      for (std::size_t slot = leaf.first; slot < leaf.first + leaf.count; ++slot) {
        if (radii_[slot] == given_up) continue;
        for (const Row point : points_in(slot)) visit(point, lists_[slot].within(radii_[slot]));
      }
    });
    RowList left;
    for (std::size_t slot = 0; slot < radii_.size(); ++slot) {
      if (radii_[slot] == given_up) left.append_range(points_in(slot));
    }
    return left;
  }

 private:
  /// A radius that admits nothing.
  static constexpr float given_up = -1;

  /// Holds the meetings of those leaves with themselves or later ones, and returns their number.
  std::size_t play(std::size_t round, std::size_t first, std::size_t end) {
    std::size_t meetings = 0;
    for (std::size_t i = first; i < end; ++i) {
      const std::size_t j = i ^ round;
      if (j < i || j >= leaves_.size()) continue;
      meet(leaves_[i], leaves_[j]);
      ++meetings;
    }
    return meetings;
  }

  void meet(const KdTree::Node& one, const KdTree::Node& other) {
    // Within a leaf, each point looks for itself.
    const bool is_mutual = &one != &other;
    const auto limits = std::span(limits_).first(is_mutual ? limits_.size() : 0);
    for (std::size_t a = one.first; a < one.first + one.count; ++a) {
      search_.scan(tree_.slots, probes_, a, radii_[a], other, limits,
                   [&](std::size_t b, float distance) {
                     if (distance <= radii_[a]) admit(a, b, distance);
                     if (is_mutual && distance <= radii_[b]) admit(b, a, distance);
                   });
    }
  }

  void admit(std::size_t taker, std::size_t slot, float distance) {
    float& radius = radii_[taker];
    Shortlist& list = lists_[taker];
    search_.admit(list, distance, tree_.point_in[slot], k_, radius);
    if (std::has_single_bit(list.size()) && list.within(radius).size() >= longest_list) {
      radius = given_up;
      list = {};
    }
    limits_[limit_place(taker)] = search_.sketch_.limit(probes_, taker, radius);
  }

  const NeighbourSearch& search_;
  const KdTree& tree_;
  const Sketch::Probes probes_;
  const std::size_t k_;
  std::vector<KdTree::Node> leaves_;
  /// By slot.
  std::vector<float> radii_;
  std::vector<Shortlist> lists_;
  /// The radii as the sketch needs them. Round 0 sets all but the padding's.
  std::vector<std::int32_t> limits_;
};

NeighbourSearch::NeighbourSearch(Metric metric, const Points& points)
    : metric_(std::move(metric)),
      twins_(metric_, points),
      tree_(metric_, points, one_of_each(twins_)),
      sketch_(tree_.nodes.size() > 1 ? Sketch(metric_, tree_.slots) : Sketch()) {}

void NeighbourSearch::search(const Points& queries, std::size_t k, const Visit& visit,
                             const Monitor& monitor) const {
  const RowList order = by_home(tree_, queries);
  std::atomic<std::size_t> done = 0;
  const auto search_batch = [&](std::size_t first, std::size_t end) {
    const RowSpan members = RowSpan(order).subspan(first, end - first);
    Batch batch(*this, queries.select(members), k);
    for (std::size_t i = 0; i < members.size(); ++i) visit(members[i], batch.neighbours(i));
    monitor.progress(stage, done += members.size(), order.size());
  };
  parallel_for_runs(order.size(), batch_size, order.size() * tree_.slots.size() > 200'000,
                    search_batch);
}

double NeighbourSearch::unpruned_share(std::size_t k) const {
  std::array<std::size_t, 4> pairs{};
  parallel_for(pairs.size(), [&](std::size_t i) {
    RowList slots(batch_size);
    std::ranges::iota(slots, (2 * i + 1) * tree_.slots.size() / (2 * pairs.size()));
    pairs[i] = Batch(*this, tree_.slots.select(slots), k).pairs_compared();
  });
  return std::accumulate(pairs.begin(), pairs.end(), 0.0) /
         static_cast<double>(pairs.size() * batch_size * twins_.group_count());
}

void NeighbourSearch::search_own(const Points& points, std::size_t k, const Visit& visit,
                                 const Monitor& monitor) const {
  // With fewer, the sample would be a large part of the work.
  constexpr std::size_t least_groups = 8192;
  // A tournament compares a little over half of the pairs.
  constexpr double break_even = 0.6;
  if (twins_.group_count() < least_groups || k > Tournament::longest_list / 4 ||
      unpruned_share(k) < break_even) {
    return search(points, k, visit, monitor);
  }
  const RowList left = Tournament(*this, k, monitor).hand_over(visit);
  const auto visit_left = [&](std::size_t i, std::span<Neighbour> groups) {
    visit(left[i], groups);
  };
  search(points.select(left), k, visit_left, monitor);
}

}  // namespace aq
