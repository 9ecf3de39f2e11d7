#include <algorithm>
#include <array>

#include "aq/core/parallel.hpp"
#include "cluster/searches/searches.hpp"
#include "cluster/space/deletions.hpp"

// Swaps are priced as in Schubert and Rousseeuw's FasterPAM: one pass over a candidate's distances
// gives the change for every medoid that it could replace.

namespace aq {
namespace {

struct Swap {
  /// In the total distance. Rounding must not pass for a gain.
  double change = -1e-9;
  Row in = vacant;
  Row out = vacant;
};

/// What removing each medoid would add to the total distance, by slot.
std::vector<double> removal_losses(const VoronoiPartition& partition, const Deletions& deletions) {
  std::vector<double> losses(partition.slots().size());
  for (Row point = 0; point < partition.space().size(); ++point) {
    const double heir = deletions.heir_distances()[point];
    losses[partition.slot_of(point)] += heir - partition.nearest(point).distance;
  }
  return losses;
}

Swap best_swap(const VoronoiPartition& partition, const Deletions& deletions,
               std::vector<double> losses, Row candidate, const float* distances) {
  const float* const heirs = deletions.heir_distances();
  double shared = 0;
  for (const Row point : points_within(distances, heirs, partition.space().size())) {
    const double own = partition.nearest(point).distance;
    const double offered = distances[point];
    shared += std::min(offered - own, 0.0);
    losses[partition.slot_of(point)] += std::max(offered, own) - heirs[point];
  }
  Swap best;
  for (Slot slot = 0; slot < losses.size(); ++slot) {
    if (partition.slots()[slot] != vacant && shared + losses[slot] < best.change) {
      best = {shared + losses[slot], candidate, partition.slots()[slot]};
    }
  }
  return best;
}

}  // namespace

RowList pam(const Space& space, std::size_t clusters, std::uint64_t seed, const Monitor& monitor) {
  Random random(seed);
  const RowList candidates = space.draw_candidates(space.size(), random);
  if (clusters >= candidates.size()) return space.candidates();
  if (clusters == 1) return {space.medoid(first_rows(space.size()))};

  VoronoiPartition partition(space, RowSpan(candidates).first(clusters));
  Deletions deletions(partition);
  std::vector<double> losses = removal_losses(partition, deletions);
  const Targets everything(space, first_rows(space.size()));

  // Candidates are tried a round at a time, in parts for the threads; the round's best is taken.
  constexpr std::size_t part = 16;
  constexpr std::size_t round = 4 * part;
  for (std::size_t tried = 0, in_vain = 0; in_vain < candidates.size(); tried += round) {
    std::array<Swap, round> swaps;
    const auto try_part = [&](std::size_t index) {
      std::array<Row, part> points;
      for (std::size_t i = 0; i < part; ++i) {
        points[i] = candidates[(tried + index * part + i) % candidates.size()];
      }
      everything.visit(points, [&](std::size_t i, const float* distances) {
        if (partition.is_representative(points[i])) return;
        swaps[index * part + i] = best_swap(partition, deletions, losses, points[i], distances);
      });
    };
    parallel_for(round / part, try_part, space.size() > 1000);
    monitor.progress("PAM swaps tried", tried + round, 0);

    const Swap best = std::ranges::min(swaps, {}, &Swap::change);
    in_vain = best.in == vacant ? in_vain + round : 0;
    if (best.in == vacant) continue;
    const DistancesFrom newcomer(space, best.in);
    deletions.follow_insertion(newcomer, partition.insert(newcomer));
    deletions.follow_removal(partition.remove({&best.out, 1}));
    losses = removal_losses(partition, deletions);
  }
  return partition.representatives();
}

}  // namespace aq
