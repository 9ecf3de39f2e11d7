#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "aq/distance/neighbours.hpp"
#include "cluster/space/space.hpp"

namespace aq {

/// A cluster's place in a partition. It lasts until the cluster's representative is removed.
using Slot = std::uint32_t;
inline constexpr std::uint32_t vacant = ~std::uint32_t{0};

/// A point that has just changed cluster, and where it was.
struct Move {
  Row point = 0;
  Slot from = vacant;
  Neighbour representative;
};
using Moves = std::vector<Move>;

/// The minority rows that there would be after inserting or deleting one representative.
struct Step {
  Row point = 0;
  std::size_t minority = 0;
};

/// A set of representatives, with each point in the cluster of the `nearer` one. A change costs
/// only the points that it moves, and q is always up to date. Every search scores through this.
class VoronoiPartition {
 public:
  struct Change {
    RowList slots_before;
    std::vector<Moves> steps;
  };

  /// The class counts take clusters x classes. Without them a copy is cheap, but minority() and q()
  /// cost a pass over the points, and count() and majority_size() must not be called.
  enum class Counts : std::uint8_t { kept, none };

  /// The representatives are distinct, and at least one.
  VoronoiPartition(const Space& space, RowSpan representatives, Counts counts = Counts::kept);

  /// The point is not a representative yet.
  Moves insert(const DistancesFrom& point);
  /// At least one representative must stay.
  Moves remove(RowSpan representatives);
  /// Inserts and removes what it takes to have these representatives.
  Change become(RowSpan representatives);
  /// Takes back the last change, without measuring anything.
  void undo(Change change);

  const Space& space() const { return *space_; }
  std::size_t size() const { return ranked_.size(); }
  std::size_t minority() const {
    return space_->size() - (has_counts_ ? in_majority_ : count_majorities());
  }
  double q() const { return space_->fitness().q(minority(), size()); }

  /// Ascending.
  RowList representatives() const;
  bool is_representative(Row point) const { return distances_[point] < 0; }
  /// Each slot's representative, or `vacant`.
  const RowList& slots() const { return slots_; }

  Slot slot_of(Row point) const { return slot_of_[point]; }
  Neighbour nearest(Row point) const { return {distances_[point], slots_[slot_of_[point]]}; }
  /// By slot, each ascending.
  std::vector<RowList> members() const;
  std::uint32_t count(Slot slot, Code code) const {
    return counts_[slot * space_->class_codes() + code];
  }
  std::uint32_t majority_size(Slot slot) const { return majority_sizes_[slot]; }

  /// For each point of `points`, which is ascending, the nearest representative that is not its
  /// own; `vacant`, infinitely far, if there is none.
  std::vector<Neighbour> runners_up(RowSpan points) const;

 private:
  Slot open_slot(Row representative);
  void rank(Row representative);
  void recount(const Moves& moves);
  std::size_t count_majorities() const;
  Neighbour stored_runner_up(Row point) const;

  const Space* space_;
  bool has_counts_;
  std::size_t in_majority_ = 0;
  RowList slots_;
  /// The representatives in `tie_order`.
  RowList ranked_;
  std::vector<std::uint32_t> counts_;
  std::vector<std::uint32_t> majority_sizes_;
  std::vector<Slot> slot_of_;
  std::vector<float> distances_;
};

}  // namespace aq
