#include "distance/kd_tree.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "aq/core/parallel.hpp"

namespace aq {
namespace {

constexpr float infinite = std::numeric_limits<float>::infinity();
constexpr std::size_t sample_size = 48;

using Members = std::span<std::uint32_t>;

std::uint32_t sampled(Members members, std::size_t i) {
  return members[i * members.size() / sample_size];
}

/// The axis along which sampled pairs of the members are farthest apart.
std::uint32_t widest_axis(const Metric& metric, const Points& points, Members members) {
  const std::span<const Metric::Term> terms = metric.terms();
  std::vector<float> spreads(terms.size());
  for (std::size_t i = 0; i < sample_size / 2; ++i) {
    const std::uint32_t a = sampled(members, i);
    const std::uint32_t b = sampled(members, i + sample_size / 2);
    for (std::size_t t = 0; t < terms.size(); ++t) {
      const float apart = std::abs(points.at(a, terms[t].axis) - points.at(b, terms[t].axis));
      const float part = terms[t].nominal ? std::min(apart, 1.0F) : apart;
      spreads[t] += std::max(0.0F, part * terms[t].scale);
    }
  }
  return terms[std::ranges::max_element(spreads) - spreads.begin()].axis;
}

/// A cut beside the sample's median that keeps equal values together.
float even_cut(const Points& points, Members members, std::uint32_t axis) {
  std::vector<float> sample;
  for (std::size_t i = 0; i < sample_size; ++i) {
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

/// Reorders the members leaf by leaf, and returns their subtree, whose `right` counts from the node
/// itself and whose leaves have no slots yet.
std::vector<KdTree::Node> grow(const Metric& metric, const Points& points, Members members) {
  if (members.size() <= KdTree::leaf_size) {
    return {{.count = static_cast<std::uint32_t>(members.size())}};
  }
  const std::uint32_t axis = widest_axis(metric, points, members);
  const float cut = even_cut(points, members, axis);
  const auto below = [&](std::uint32_t point) { return points.at(point, axis) < cut; };
  std::size_t left = std::partition(members.begin(), members.end(), below) - members.begin();
  // A lopsided cut would make the tree deep. Any split is right, since searches use the boxes.
  if (std::min(left, members.size() - left) < members.size() / 16) left = members.size() / 2;

  const std::array sides{members.first(left), members.subspan(left)};
  std::array<std::vector<KdTree::Node>, 2> branches;
  parallel_for(
      2, [&](std::size_t side) { branches[side] = grow(metric, points, sides[side]); },
      members.size() > 4000);
  std::vector<KdTree::Node> nodes{
      {.right = static_cast<std::uint32_t>(1 + branches[0].size()), .axis = axis, .cut = cut}};
  for (const auto& branch : branches) nodes.insert(nodes.end(), branch.begin(), branch.end());
  return nodes;
}

Extent leaf_extent(const Points& slots, const KdTree::Node& leaf, std::size_t axis) {
  Extent extent{infinite, -infinite};
  for (std::size_t slot = leaf.first; slot < leaf.first + leaf.count; ++slot) {
    const float x = slots.at(slot, axis);
    if (std::isnan(x)) return {-infinite, infinite};
    extent = {std::min(extent.low, x), std::max(extent.high, x)};
  }
  return extent;
}

}  // namespace

KdTree::KdTree(const Metric& metric, const Points& points, std::vector<std::uint32_t> chosen)
    : terms(metric.terms().size()), nodes(grow(metric, points, chosen)) {
  auto next = chosen.begin();
  for (std::uint32_t index = 0; index < nodes.size(); ++index) {
    Node& node = nodes[index];
    if (!node.is_leaf()) node.right += index;
    node.first = point_in.size();
    point_in.insert(point_in.end(), next, next + node.count);
    next += node.count;
    while (point_in.size() % Sketch::pair_size != 0) point_in.push_back(point_in.back());
  }
  slots = points.select(point_in);
  if (nodes.size() == 1) return;

  boxes.resize(nodes.size() * terms);
  const auto bound_leaf = [&](std::size_t node) {
    for (std::size_t t = 0; t < terms && nodes[node].is_leaf(); ++t) {
      boxes[node * terms + t] = leaf_extent(slots, nodes[node], metric.terms()[t].axis);
    }
  };
  parallel_for(nodes.size(), bound_leaf, slots.size() * terms > 100'000);
  for (std::size_t node = nodes.size(); node-- > 0;) {
    for (std::size_t t = 0; t < terms && !nodes[node].is_leaf(); ++t) {
      const Extent left = box(node + 1)[t];
      const Extent right = box(nodes[node].right)[t];
      boxes[node * terms + t] = {std::min(left.low, right.low), std::max(left.high, right.high)};
    }
  }
}

std::uint32_t KdTree::home(const Points& queries, std::size_t query) const {
  std::uint32_t node = 0;
  while (!nodes[node].is_leaf()) {
    node = queries.at(query, nodes[node].axis) < nodes[node].cut ? node + 1 : nodes[node].right;
  }
  return node;
}

}  // namespace aq
