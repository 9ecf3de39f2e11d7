#pragma once

#include <cstddef>
#include <functional>
#include <limits>
#include <optional>

#include "aq/distance/points.hpp"
#include "cluster/space/lanes.hpp"

namespace aq {

class Space;

/// A point is nearer to itself than any other can be, even one at distance 0, so a representative
/// is always in its own cluster.
inline constexpr float self_distance = -std::numeric_limits<float>::min();

/// Some points, laid out so that the distances to all of them are quick to get.
class Targets {
 public:
  /// Gets a source's index, and its distance to each target.
  using Visitor = std::function<void(std::size_t, const float*)>;

  /// `members` is ascending.
  Targets(const Space& space, RowList members);

  const RowList& members() const { return members_; }
  void visit(RowSpan sources, const Visitor& visitor) const;

  /// Computes the distances from every point once, for all later visits.
  void remember();
  /// The distance from point 0 to a member, if remembered; point i's is `i * members().size()` on.
  const float* remembered(Row member) const;

 private:
  bool is_whole() const;
  std::optional<std::size_t> index_of(Row point) const;
  void visit_stored(RowSpan sources, const Visitor& visitor) const;
  void visit_computed(RowSpan sources, const Visitor& visitor) const;

  const Space* space_;
  RowList members_;
  Points selected_;
  AlignedVector<float> remembered_;
};

}  // namespace aq
