#include "distance/search/kd_tree.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "aq/core/parallel.hpp"
#include "distance/search/screen.hpp"

namespace aq {
namespace {

constexpr float infinite = std::numeric_limits<float>::infinity();
constexpr std::size_t split_sample = 48;

using Members = std::span<std::uint32_t>;
using Nodes = std::vector<KdTree::Node>;
/// By term: the share of its spread that a further cut can turn into distance from a box.
using Yields = std::vector<float>;

std::uint32_t sampled(Members members, std::size_t i) {
  return members[i * members.size() / split_sample];
}

/// The term along which sampled pairs of the members are farthest apart, times its yield.
std::size_t widest_term(const Metric& metric, const Points& points, Members members,
                        const Yields& yields) {
  const std::span<const Metric::Term> terms = metric.terms();
  std::vector<float> spreads(terms.size());
  for (std::size_t i = 0; i < split_sample / 2; ++i) {
    const std::uint32_t a = sampled(members, i);
    const std::uint32_t b = sampled(members, i + split_sample / 2);
    for (std::size_t t = 0; t < terms.size(); ++t) {
      const float apart = std::abs(points.at(a, terms[t].axis) - points.at(b, terms[t].axis));
      const float part = terms[t].nominal ? std::min(apart, 1.0F) : apart;
      spreads[t] += std::max(0.0F, part * terms[t].scale * yields[t]);
    }
  }
  return std::ranges::max_element(spreads) - spreads.begin();
}

/// A cut beside the sample's median that keeps equal values together.
float even_cut(const Points& points, Members members, std::uint32_t axis) {
  std::vector<float> sample;
  for (std::size_t i = 0; i < split_sample; ++i) {
    const float x = points.at(sampled(members, i), axis);
    if (!std::isnan(x)) sample.push_back(x);
  }
  if (sample.empty()) return 0;
  std::ranges::sort(sample);
  const float median = sample[sample.size() / 2];
  const auto [first, last] = std::equal_range(sample.begin(), sample.end(), median);
  const bool more_below = first - sample.begin() >= sample.end() - last;
  return more_below ? median : std::nextafter(median, infinite);
}

/// A subtree's `right` counts from the node itself, and its leaves have no slots yet.
Nodes joined(std::uint32_t axis, float cut, const std::array<Nodes, 2>& branches) {
  Nodes nodes{
      {.right = static_cast<std::uint32_t>(1 + branches[0].size()), .axis = axis, .cut = cut}};
  for (const Nodes& branch : branches) nodes.insert(nodes.end(), branch.begin(), branch.end());
  return nodes;
}

/// Moves the members that are below `cut` to the front, and counts them. No branch depends on them.
std::size_t divide(const Points& points, Members members, std::uint32_t axis, float cut) {
  std::size_t below = 0;
  for (std::uint32_t& member : members) {
    const bool is_below = points.at(member, axis) < cut;
    std::swap(member, members[below]);
    below += is_below ? 1 : 0;
  }
  return below;
}

/// Reorders the members leaf by leaf, and returns their subtree.
Nodes grow(const Metric& metric, const Points& points, Members members, Yields yields) {
  if (members.size() <= KdTree::leaf_size) {
    return {{.count = static_cast<std::uint32_t>(members.size())}};
  }
  const std::size_t term = widest_term(metric, points, members, yields);
  const std::uint32_t axis = metric.terms()[term].axis;
  // A nominal value differs only once, so a cut is lost on the queries that the last one put
  // outside.
  if (metric.is_nominal(axis)) yields[term] /= 2;

  const float cut = even_cut(points, members, axis);
  std::size_t left = divide(points, members, axis, cut);
  // One missing cell unbounds a box, so these points get a branch of their own if they can fill
  // one.
  std::size_t known = left + divide(points, members.subspan(left), axis, infinite);
  if (members.size() - known < pair_size || known < members.size() / 4) known = members.size();
  // A lopsided cut would make the tree deep. Any split is right, since searches use the boxes.
  if (std::min(left, known - left) < known / 16) left = known / 2;

  const std::array parts{members.first(left), members.subspan(left, known - left),
                         members.subspan(known)};
  std::array<Nodes, 3> branches;
  const auto branch = [&](std::size_t i) { branches[i] = grow(metric, points, parts[i], yields); };
  parallel_for(parts[2].empty() ? 2 : 3, branch, members.size() * yields.size() > 40'000);
  Nodes nodes = joined(axis, cut, {std::move(branches[0]), std::move(branches[1])});
  if (parts[2].empty()) return nodes;
  return joined(axis, infinite, {std::move(nodes), std::move(branches[2])});
}

/// Of some points along one axis; unbounded if one of them is missing there.
struct Extent {
  float low = infinite;
  float high = -infinite;

  void include(Extent other) { *this = {std::min(low, other.low), std::max(high, other.high)}; }
  bool is_bounded() const { return high < infinite; }
};

Extent leaf_extent(const Points& slots, const KdTree::Node& leaf, std::size_t axis) {
  Extent extent;
  for (std::size_t first = leaf.first; first < leaf.first + leaf.count;
       first += Points::block_size) {
    const std::span block(slots.origin(first) + axis * Points::block_size, Points::block_size);
    Extent of_block;
    for (const float x : block) {
      if (std::isnan(x)) return {-infinite, infinite};
      of_block.include({x, x});
    }
    extent.include(of_block);
  }
  return extent;
}

/// The same along the axis of the rare values, without them. It may be empty.
Extent common_extent(const Points& slots, const KdTree::Node& leaf, const RareValues& rare) {
  Extent extent;
  for (std::size_t slot = leaf.first; slot < leaf.first + leaf.count; ++slot) {
    const float x = slots.at(slot, rare.axis());
    if (std::isnan(x)) return {-infinite, infinite};
    if (rare.run_of(x).empty()) extent.include({x, x});
  }
  return extent;
}

/// A cut gains nothing on the points whose value is rare.
Yields first_yields(const Metric& metric, const RareValues& rare, std::size_t points) {
  Yields yields(metric.terms().size(), 1);
  for (std::size_t t = 0; t < yields.size(); ++t) {
    if (!rare.are_along(metric.terms()[t].axis)) continue;
    yields[t] -= static_cast<float>(rare.listed().size()) / static_cast<float>(points);
  }
  return yields;
}

/// By term: where nearly all the points lie.
std::vector<Extent> usual_extents(const Metric& metric, const Points& points) {
  std::vector<Extent> extents(metric.terms().size());
  for (std::size_t i = 0; i < split_sample; ++i) {
    for (std::size_t t = 0; t < extents.size(); ++t) {
      const float x = points.at(i * points.size() / split_sample, metric.terms()[t].axis);
      if (!std::isnan(x)) extents[t].include({x, x});
    }
  }
  return extents;
}

/// A side that leaves out few of the usual points would seldom repay its test.
Box box_of(const Metric& metric, const Extent* extents, const std::vector<Extent>& usual) {
  Box box;
  for (std::size_t t = 0; t < usual.size(); ++t) {
    const auto [low, high] = extents[t];
    const float margin = std::max(low - usual[t].low, usual[t].high - high);
    if (!(margin > (usual[t].high - usual[t].low) * 0.2F)) continue;
    const Metric::Term& term = metric.terms()[t];
    (term.nominal ? box.nominal : box.numeric).push_back({term, low, high});
  }
  return box;
}

}  // namespace

KdTree::KdTree(const Metric& metric, const Points& points, std::vector<std::uint32_t> chosen)
    : rare(metric, points, chosen),
      nodes(grow(metric, points, chosen, first_yields(metric, rare, chosen.size()))) {
  point_in.reserve(chosen.size() + nodes.size() * pair_size);
  auto next = chosen.begin();
  for (std::uint32_t index = 0; index < nodes.size(); ++index) {
    Node& node = nodes[index];
    if (!node.is_leaf()) node.right += index;
    node.first = point_in.size();
    point_in.insert(point_in.end(), next, next + node.count);
    next += node.count;
    while (point_in.size() % pair_size != 0) point_in.push_back(point_in.back());
  }
  slots = points.select(point_in);
  if (nodes.size() > 1) bound_nodes(metric);
}

void KdTree::bound_nodes(const Metric& metric) {
  const std::size_t terms = metric.terms().size();
  const bool large = slots.size() * terms > 50'000;
  std::vector<Extent> extents(nodes.size() * terms);
  const auto bound_leaf = [&](std::size_t node) {
    for (std::size_t t = 0; t < terms && nodes[node].is_leaf(); ++t) {
      const std::size_t axis = metric.terms()[t].axis;
      extents[node * terms + t] = rare.are_along(axis) ? common_extent(slots, nodes[node], rare)
                                                       : leaf_extent(slots, nodes[node], axis);
      nodes[node].has_gaps |= !extents[node * terms + t].is_bounded();
    }
  };
  parallel_for(nodes.size(), bound_leaf, large);
  for (std::size_t node = nodes.size(); node-- > 0;) {
    for (std::size_t t = 0; t < terms && !nodes[node].is_leaf(); ++t) {
      extents[node * terms + t] = extents[(node + 1) * terms + t];
      extents[node * terms + t].include(extents[nodes[node].right * terms + t]);
    }
  }
  const std::vector<Extent> usual = usual_extents(metric, slots);
  boxes.resize(nodes.size());
  const auto make_box = [&](std::size_t node) {
    boxes[node] = box_of(metric, &extents[node * terms], usual);
  };
  parallel_for(nodes.size(), make_box, large);
}

std::uint32_t KdTree::home(const Points& queries, std::size_t query) const {
  std::uint32_t node = 0;
  while (!nodes[node].is_leaf()) {
    node = queries.at(query, nodes[node].axis) < nodes[node].cut ? node + 1 : nodes[node].right;
  }
  return node;
}

}  // namespace aq
