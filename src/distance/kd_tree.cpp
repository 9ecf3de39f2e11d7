#include "distance/kd_tree.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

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

void grow(KdTree& tree, const Metric& metric, const Points& points, Members members) {
  const std::size_t node = tree.nodes.size();
  tree.nodes.emplace_back();
  if (members.size() <= KdTree::leaf_size) {
    tree.nodes[node].first = tree.point_in.size();
    tree.nodes[node].count = members.size();
    tree.point_in.insert(tree.point_in.end(), members.begin(), members.end());
    while (tree.point_in.size() % Sketch::pair_size != 0) tree.point_in.push_back(members.back());
    return;
  }
  const std::uint32_t axis = widest_axis(metric, points, members);
  const float cut = even_cut(points, members, axis);
  const auto below = [&](std::uint32_t point) { return points.at(point, axis) < cut; };
  std::size_t left = std::partition(members.begin(), members.end(), below) - members.begin();
  // A lopsided cut would make the tree deep. Any split is right, since searches use the boxes.
  if (std::min(left, members.size() - left) < members.size() / 16) left = members.size() / 2;

  grow(tree, metric, points, members.first(left));
  tree.nodes[node] = {
      .right = static_cast<std::uint32_t>(tree.nodes.size()), .axis = axis, .cut = cut};
  grow(tree, metric, points, members.subspan(left));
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
    : terms(metric.terms().size()) {
  grow(*this, metric, points, chosen);
  slots = points.select(point_in);
  boxes.resize(nodes.size() * terms);
  for (std::size_t node = nodes.size(); node-- > 1;) {
    for (std::size_t t = 0; t < terms; ++t) {
      Extent& extent = boxes[node * terms + t];
      if (nodes[node].is_leaf()) {
        extent = leaf_extent(slots, nodes[node], metric.terms()[t].axis);
      } else {
        const Extent left = box(node + 1)[t];
        const Extent right = box(nodes[node].right)[t];
        extent = {std::min(left.low, right.low), std::max(left.high, right.high)};
      }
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
