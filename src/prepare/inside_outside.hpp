#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "aq/prepare/weights.hpp"

namespace aq {

/// s - m by attribute, then cluster. None for one that is constant or starts without weight.
using Gains = std::vector<std::vector<double>>;

/// Points in clusters, and the majority class of each cluster.
struct Grouping {
  std::vector<std::uint32_t> cluster_of;
  std::size_t clusters = 0;
  /// For each point, 1 if it is in its cluster's majority class.
  std::vector<std::uint8_t> in_majority;

  /// Of equally common classes, a cluster's majority is that of the member first in `tie_order`.
  Grouping(std::vector<std::uint32_t> assignment, std::span<const Code> classes);

  double purity() const;
};

/// The step of inside/outside weight updating. For a cluster and an attribute, s is the mean
/// distance between members and m that between members of the majority class. Each attribute is
/// sorted once, after which one pass over it gives s and m for all the clusters.
class InsideOutside {
 public:
  InsideOutside(const Metric& metric, const Points& points);

  /// A gain is 0 where fewer than two of the majority are known.
  Gains gains(const Grouping& grouping) const;

 private:
  struct Entry {
    float coordinate = 0;
    std::uint32_t point = 0;
  };
  struct Axis {
    bool nominal = false;
    double range = 0;
    /// The known coordinates, ascending.
    std::vector<Entry> entries;
  };

  std::vector<Axis> axes_;
  bool large_ = false;
};

/// The rate at which `gains` move weights by a fixed amount, whatever the table's scale and the
/// number of clusters; nothing if they would not move at all.
std::optional<double> steady_rate(const Gains& gains, WeightUpdate update);

/// Applies each cluster's gain to each weight in turn. No weight ends below 0, and a step that
/// would leave none above 0 is not taken.
void update_weights(std::vector<double>& weights, const Gains& gains, WeightUpdate update,
                    double rate, double limit);

}  // namespace aq
