#include "cluster/insertions.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "aq/core/dispatch.hpp"
#include "aq/core/parallel.hpp"

namespace aq {
namespace {

/// `tie_order` as a signed number, which vector code can compare.
std::int32_t signed_order(Row point) {
  return static_cast<std::int32_t>(tie_order(point) ^ 0x8000'0000U);
}

/// Adds `amount` for each candidate that is `nearer` to a point than its representative. Distances
/// order as their bits do.
AQ_DISPATCHED void count_takers(const float* distances, const std::int32_t* tie_orders,
                                std::size_t count, Neighbour representative, std::int32_t amount,
                                std::int32_t* taken) {
  const auto bound = std::bit_cast<std::int32_t>(representative.distance);
  const std::int32_t order = signed_order(representative.point);
  for_lanes(count, [=](std::size_t i) {
    const std::int32_t reach = bound + static_cast<std::int32_t>(tie_orders[i] < order);
    taken[i] += std::bit_cast<std::int32_t>(distances[i]) < reach ? amount : 0;
  });
}

/// Raises each of `most` to `base + sign * counts`.
AQ_DISPATCHED void raise(std::int32_t* most, std::int32_t base, std::int32_t sign,
                         const std::int32_t* counts, std::size_t count) {
  for_lanes(count, [=](std::size_t i) {
    const std::int32_t offered = base + sign * counts[i];
    const std::int32_t held = most[i];
    most[i] = offered > held ? offered : held;
  });
}

AQ_DISPATCHED void add(std::int32_t* sums, std::int32_t sign, const std::int32_t* counts,
                       std::size_t count) {
  for_lanes(count, [=](std::size_t i) { sums[i] += sign * counts[i]; });
}

}  // namespace

std::size_t Insertions::affordable(std::size_t points, std::size_t classes) {
  // There is at most one group for each point, and one for each class and candidate.
  constexpr std::size_t counts = (std::size_t{512} << 20U) / sizeof(std::int32_t);
  const auto by_classes = static_cast<std::size_t>(std::sqrt(counts / classes));
  return std::max(counts / points, by_classes);
}

Insertions::Slab::Slab(const Targets& targets, std::size_t class_codes)
    : candidates(targets),
      tie_orders(padded(candidates.members().size())),
      from_class(class_codes, Counts(tie_orders.size())),
      kept(tie_orders.size()) {
  std::ranges::transform(candidates.members(), tie_orders.begin(), signed_order);
}

void Insertions::Slab::tally(const std::vector<Groups>& clusters, std::int32_t sign) {
  const std::size_t width = kept.size();
  Counts majority(width);
  for (const Groups& cluster : clusters) {
    std::ranges::fill(majority, 0);
    for (const Group& group : cluster) {
      const std::int32_t* const taken = from_group[group.place].data();
      raise(majority.data(), group.size, -1, taken, width);
      add(from_class[group.code].data(), sign, taken, width);
    }
    add(kept.data(), sign, majority.data(), width);
  }
}

Insertions::Insertions(const Partition& partition) : partition_(partition) {
  const Space& space = partition.space();
  for (const Targets& slab : space.slabs()) slabs_.emplace_back(slab, space.class_codes());
  Moves arrivals(space.size());
  for (Row point = 0; point < arrivals.size(); ++point) arrivals[point].point = point;
  follow(arrivals);
}

Insertions::Group& Insertions::group(Slot slot, Code code) {
  Groups& cluster = groups_[slot];
  const auto found = std::ranges::find(cluster, code, &Group::code);
  if (found != cluster.end()) return *found;
  if (free_places_.empty()) free_places_.push_back(places_++);
  cluster.push_back({code, 0, free_places_.back()});
  free_places_.pop_back();
  return cluster.back();
}

void Insertions::follow(const Moves& moves) {
  groups_.resize(partition_.slots().size());
  Update change;
  std::vector<Slot> changed;
  std::vector<bool> seen(groups_.size());
  const auto resize = [&](Slot slot, Row point, std::int32_t amount) {
    if (slot == vacant) return vacant;
    if (!seen[slot]) {
      seen[slot] = true;
      changed.push_back(slot);
      change.before.push_back(groups_[slot]);
    }
    Group& resized = group(slot, partition_.space().class_of(point));
    resized.size += amount;
    return resized.place;
  };
  for (const Move& move : moves) {
    change.points.push_back(move.point);
    change.from_places.push_back(resize(move.from, move.point, -1));
    change.to_places.push_back(resize(partition_.slot_of(move.point), move.point, 1));
  }
  for (const Slot slot : changed) {
    // An empty group's counts return to 0, ready for another group.
    for (const Group& group : groups_[slot]) {
      if (group.size == 0) free_places_.push_back(group.place);
    }
    std::erase_if(groups_[slot], [](const Group& group) { return group.size == 0; });
    change.after.push_back(groups_[slot]);
  }
  parallel_for(
      slabs_.size(), [&](std::size_t i) { update(slabs_[i], moves, change); }, moves.size() > 100);
}

void Insertions::update(Slab& slab, const Moves& moves, const Update& change) const {
  const std::size_t width = slab.kept.size();
  while (slab.from_group.size() < places_) slab.from_group.emplace_back(width);
  slab.tally(change.before, -1);
  slab.candidates.visit(change.points, [&](std::size_t i, const float* distances) {
    const auto count = [&](std::uint32_t place, Neighbour representative, std::int32_t amount) {
      count_takers(distances, slab.tie_orders.data(), width, representative, amount,
                   slab.from_group[place].data());
    };
    if (moves[i].from != vacant) count(change.from_places[i], moves[i].representative, -1);
    count(change.to_places[i], partition_.nearest(moves[i].point), 1);
  });
  slab.tally(change.after, 1);
}

std::optional<Step> Insertions::best() const {
  const Space& space = partition_.space();
  std::int32_t most = -1;
  Row chosen = vacant;
  for (const Slab& slab : slabs_) {
    Counts in_majority(slab.kept.size());
    for (const Counts& taken : slab.from_class) {
      raise(in_majority.data(), 0, 1, taken.data(), taken.size());
    }
    add(in_majority.data(), 1, slab.kept.data(), slab.kept.size());

    const RowList& points = slab.candidates.members();
    for (std::size_t i = 0; i < points.size(); ++i) {
      if (in_majority[i] < most) continue;
      const Row point = points[i];
      if (in_majority[i] == most && tie_order(point) > tie_order(chosen)) continue;
      if (partition_.is_representative(point) || space.first_twin(point) != point) continue;
      most = in_majority[i];
      chosen = point;
    }
  }
  if (chosen == vacant) return std::nullopt;
  return Step{chosen, space.size() - most};
}

}  // namespace aq
