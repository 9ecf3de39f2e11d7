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

  std::span<Neighbour> neighbours(std::size_t query) {
    std::erase_if(found_[query], [&](Neighbour n) { return n.distance > radii_[query]; });
    return found_[query];
  }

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
    const std::size_t first_block = leaf.first / block_size;
    const std::size_t pairs = (leaf.count + pair_size - 1) / pair_size;
    unsigned blocks = search_.sketch_.screen(probes_, query, radii_[query], first_block, 2 * pairs,
                                             leaf.has_gaps);
    while (blocks != 0) {
      const std::size_t start = std::countr_zero(blocks);
      const std::size_t run = std::countr_one(blocks >> start);
      blocks &= ~0U << (start + run);
      std::array<float, KdTree::leaf_size> distances;
      measure_blocks(search_.metric_, queries_, query, tree_.slots, first_block + start, run,
                     &distances[start * block_size]);
      const std::size_t end = std::min<std::size_t>((start + run) * block_size, leaf.count);
      for (std::size_t i = start * block_size; i < end; ++i) {
        if (distances[i] <= radii_[query] && !was_looked_up(query, leaf.first + i)) {
          admit(query, distances[i], tree_.point_in[leaf.first + i]);
        }
      }
    }
  }

  void admit(std::size_t query, float distance, std::uint32_t point) {
    const std::uint32_t group = search_.twins_.group_of(point);
    found_[query].push_back({distance, group});
    std::vector<float>& least = least_[query];
    for (std::size_t copies = search_.twins_.members(group).size(); copies > 0; --copies) {
      if (least.size() == k_) {
        if (distance >= least.front()) break;
        std::ranges::pop_heap(least);
        least.pop_back();
      }
      least.push_back(distance);
      std::ranges::push_heap(least);
    }
    if (least.size() == k_) radii_[query] = least.front() * tie_ratio;
  }

  const NeighbourSearch& search_;
  const KdTree& tree_;
  const Points queries_;
  const Sketch::Probes probes_;
  const std::size_t k_;
  QuerySet looked_up_ = 0;
  std::array<std::uint32_t, batch_size> homes_{};
  /// A heap of each query's k smallest distances so far.
  std::array<std::vector<float>, batch_size> least_;
  std::array<float, batch_size> radii_{};
  std::array<std::vector<Neighbour>, batch_size> found_;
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
    monitor.progress("finding neighbours", done += members.size(), order.size());
  };
  parallel_for_runs(order.size(), batch_size, order.size() * tree_.slots.size() > 200'000,
                    search_batch);
}

}  // namespace aq
