#include "prepare/inside_outside.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "aq/core/order.hpp"
#include "aq/core/parallel.hpp"
#include "aq/distance/neighbours.hpp"

namespace aq {
namespace {

/// The mean distance between values that arrive in ascending order.
class Spread {
 public:
  void add_number(double x) {
    total_ += count_ * x - sum_;
    sum_ += x;
    ++count_;
  }
  void add_value(float value) {
    if (value != last_) unlike_ = count_;
    last_ = value;
    total_ += unlike_;
    ++count_;
  }

  bool is_defined() const { return count_ >= 2; }
  double mean() const { return total_ / (count_ * (count_ - 1) / 2); }

 private:
  double count_ = 0;
  double total_ = 0;
  double sum_ = 0;
  /// How many earlier values differ from the last one.
  double unlike_ = 0;
  float last_ = 0;
};

}  // namespace

Grouping::Grouping(std::vector<std::uint32_t> assignment, std::span<const Code> classes)
    : cluster_of(std::move(assignment)),
      clusters(std::ranges::max(cluster_of) + 1),
      in_majority(cluster_of.size()) {
  std::vector<RowList> members(clusters);
  for (Row point = 0; point < cluster_of.size(); ++point) {
    members[cluster_of[point]].push_back(point);
  }
  std::vector<std::uint32_t> sizes(std::ranges::max(classes) + 1);
  for (const RowList& cluster : members) {
    if (cluster.empty()) continue;
    for (const Row point : cluster) ++sizes[classes[point]];
    const Row typical = std::ranges::max(cluster, {}, [&](Row point) {
      return std::uint64_t{sizes[classes[point]]} << 32U | ~tie_order(point);
    });
    for (const Row point : cluster) {
      in_majority[point] = classes[point] == classes[typical] ? 1 : 0;
      sizes[classes[point]] = 0;
    }
  }
}

double Grouping::purity() const {
  return static_cast<double>(std::ranges::count(in_majority, 1)) /
         static_cast<double>(in_majority.size());
}

InsideOutside::InsideOutside(const Metric& metric, const Points& points)
    : axes_(points.dimensions()), large_(points.size() * points.dimensions() > 100'000) {
  const auto sort_axis = [&](std::size_t term) {
    const std::size_t a = metric.terms()[term].axis;
    Axis& axis = axes_[a];
    axis = {metric.is_nominal(a), metric.range(a)};
    if (axis.range == 0) return;
    axis.entries.reserve(points.size());
    for (std::uint32_t point = 0; point < points.size(); ++point) {
      if (!std::isnan(points.at(point, a))) axis.entries.push_back({points.at(point, a), point});
    }
    sort_ascending(axis.entries, &Entry::coordinate);
  };
  parallel_for(metric.terms().size(), sort_axis, large_);
}

Gains InsideOutside::gains(const Grouping& grouping) const {
  Gains gains(axes_.size());
  const auto measure = [&](std::size_t a) {
    const Axis& axis = axes_[a];
    if (axis.entries.empty()) return;
    gains[a].resize(grouping.clusters);
    // By cluster: its members, its majority, and the others, who are counted to spare a branch.
    std::vector<Spread> spreads(3 * grouping.clusters);
    for (const auto [coordinate, point] : axis.entries) {
      Spread* whole = &spreads[std::size_t{3} * grouping.cluster_of[point]];
      for (Spread* spread : {whole, whole + 2 - grouping.in_majority[point]}) {
        axis.nominal ? spread->add_value(coordinate) : spread->add_number(coordinate);
      }
    }
    for (std::size_t c = 0; c < grouping.clusters; ++c) {
      const Spread& majority = spreads[3 * c + 1];
      if (!majority.is_defined()) continue;
      gains[a][c] = (spreads[3 * c].mean() - majority.mean()) / axis.range;
    }
  };
  parallel_for(axes_.size(), measure, large_);
  return gains;
}

std::optional<double> steady_rate(const Gains& gains, WeightUpdate update) {
  double squares = 0;
  double moving = 0;
  for (const std::vector<double>& by_cluster : gains) {
    const double total = std::accumulate(by_cluster.begin(), by_cluster.end(), 0.0);
    squares += total * total;
    if (!by_cluster.empty()) ++moving;
  }
  if (squares < 1e-24) return std::nullopt;
  const double typical_move = update == WeightUpdate::additive ? 0.15 : 0.08;
  return typical_move / std::sqrt(squares / moving);
}

void update_weights(std::vector<double>& weights, const Gains& gains, WeightUpdate update,
                    double rate, double limit) {
  constexpr double most = 1e100;  // Thousands of clusters could multiply a weight out of range.
  std::vector<double> updated = weights;
  for (std::size_t a = 0; a < updated.size(); ++a) {
    double& weight = updated[a];
    for (const double gain : gains[a]) {
      weight = update == WeightUpdate::additive
                   ? weight + rate * gain
                   : weight * (1 + std::clamp(rate * gain, -limit, limit));
    }
    weight = std::clamp(weight, 0.0, most);
  }
  if (std::ranges::max(updated) > 0) weights = std::move(updated);
}

}  // namespace aq
