#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "cluster/space/partition.hpp"

namespace aq {

/// What deleting each representative would do to a partition, kept up to date as it changes: a
/// point would go to its second-nearest representative, its heir.
class Deletions {
 public:
  /// It refers to the partition.
  explicit Deletions(const VoronoiPartition& partition);

  /// Call one of these after each change of the partition.
  void follow_insertion(const DistancesFrom& inserted, const Moves& moves);
  void follow_removal(const Moves& moves);

  /// The deletion that leaves the fewest minority rows, ties by `tie_order`. Nothing if there is
  /// only one representative.
  std::optional<Step> best();

  /// From each point to its heir; padded.
  const float* heir_distances() const { return distances_.data(); }

 private:
  /// The points of one class that one cluster would leave to another.
  struct Bequest {
    Slot heir = vacant;
    Code code = 0;
    std::uint32_t size = 0;
  };

  /// `filed` is the cluster under which the point's present heir is counted.
  void name_heir(Row point, Slot filed, Neighbour heir);
  void count(Slot owner, Row point, int amount);
  /// Forgets the price of each cluster that the moves changed, or whose heirs they changed.
  void forget_prices(const Moves& moves);
  std::ptrdiff_t price(Slot slot) const;

  const VoronoiPartition& partition_;
  std::vector<float> distances_;
  std::vector<Slot> heirs_;
  /// By the owner's slot, sorted by heir and class.
  std::vector<std::vector<Bequest>> bequests_;
  /// By slot, where known: the minority rows that its deletion would add.
  std::vector<std::optional<std::ptrdiff_t>> prices_;
};

}  // namespace aq
