#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "cluster/space/partition.hpp"

namespace aq {

/// What inserting each candidate would do to a partition, kept up to date as the partition changes.
///
/// For each class in each cluster it counts the points that each candidate would take. From those
/// counts follow the majority that the cluster would keep, and the majority of the new cluster. A
/// point is counted again only when it moves, so a step costs its moves, not the whole table.
class Insertions {
 public:
  /// The most candidates whose counts fit in 512 MB, whatever the partition.
  static std::size_t affordable(std::size_t points, std::size_t classes);

  /// It refers to the partition, whose space has made its slabs.
  explicit Insertions(const VoronoiPartition& partition);

  /// Call it after each change of the partition.
  void follow(const Moves& moves);

  /// The insertion that leaves the fewest minority rows, ties by `tie_order`. Nothing if every
  /// candidate is a representative.
  std::optional<Step> best();

 private:
  /// One number for each candidate of a slab.
  using Counts = AlignedVector<std::int32_t>;

  /// The points of one class in one cluster.
  struct Group {
    Code code = 0;
    std::int32_t size = 0;
    /// Where the slabs count them.
    std::uint32_t place = 0;
  };
  using Groups = std::vector<Group>;

  /// One change of the partition, as the slabs need it.
  struct Update {
    /// The clusters and groups that gained or lost points.
    std::vector<Slot> slots;
    Groups groups;
    /// Parallel to the moves.
    RowList points;
    std::vector<std::uint32_t> from_places;
    std::vector<std::uint32_t> to_places;
  };

  /// The counts for one of the space's slabs of candidates.
  struct Slab {
    const Targets& candidates;
    Counts tie_orders;
    /// The points that each candidate would take: by the place of their group, and by class.
    std::vector<Counts> from_group;
    std::vector<Counts> from_class;
    /// At least the new cluster's majority, the highest of `from_class`. It is made exact only for
    /// candidates that could be the best, so that a step does not cost a pass over every class.
    Counts most_taken;
    /// The majority that each present cluster would keep, by slot, and their sum.
    std::vector<Counts> kept_by_slot;
    Counts kept;

    Slab(const Targets& targets, std::size_t class_codes);
    void recount_kept(Slot slot, const Groups& groups);
  };

  Group& group(Slot slot, Code code);
  void update(Slab& slab, const Moves& moves, const Update& change) const;

  const VoronoiPartition& partition_;
  /// By slot, largest first.
  std::vector<Groups> groups_;
  std::uint32_t places_ = 0;
  std::vector<std::uint32_t> free_places_;
  std::vector<Slab> slabs_;
};

}  // namespace aq
