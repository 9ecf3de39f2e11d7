#include "cluster/space/insertions.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <span>
#include <utility>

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

AQ_DISPATCHED void raise(std::int32_t* most, const std::int32_t* counts, std::size_t count) {
  for_lanes(count, [=](std::size_t i) { most[i] = counts[i] > most[i] ? counts[i] : most[i]; });
}

/// A group's size, and how many of its points each candidate would take.
using Losses = std::pair<std::int32_t, const std::int32_t*>;

/// Sets each of `majorities` to the largest group that the candidate would leave of a cluster, and
/// keeps their `sums` in step. `groups` come largest first, so the first few settle it.
AQ_DISPATCHED void find_majorities(std::span<const Losses> groups, std::size_t count,
                                   std::int32_t* majorities, std::int32_t* sums) {
  for (std::size_t first = 0; first < count; first += lane_count) {
    std::array<std::int32_t, lane_count> most{};
    for (const auto& [size, taken] : groups) {
      std::int32_t shortfalls = 0;
      for (std::size_t i = 0; i < lane_count; ++i) shortfalls |= most[i] - size;
      if (shortfalls >= 0) break;
      for (std::size_t i = 0; i < lane_count; ++i) {
        const std::int32_t left = size - taken[first + i];
        most[i] = left > most[i] ? left : most[i];
      }
    }
    for_lanes(lane_count, [&](std::size_t i) {
      sums[first + i] += most[i] - majorities[first + i];
      majorities[first + i] = most[i];
    });
  }
}

AQ_DISPATCHED void add(std::int32_t* sums, std::int32_t sign, const std::int32_t* counts,
                       std::size_t count) {
  for_lanes(count, [=](std::size_t i) { sums[i] += sign * counts[i]; });
}

/// The highest of `rows` in the `lane_count` columns from `first` on.
AQ_DISPATCHED void find_highest(const std::vector<AlignedVector<std::int32_t>>& rows,
                                std::size_t first, std::int32_t* highest) {
  std::array<std::int32_t, lane_count> most{};
  for (const AlignedVector<std::int32_t>& row : rows) {
    const std::int32_t* const counts = &row[first];
    for (std::size_t i = 0; i < lane_count; ++i)
      most[i] = counts[i] > most[i] ? counts[i] : most[i];
  }
  std::ranges::copy(most, highest + first);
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
      tie_orders(padded(candidates.members().size()), 0),
      from_class(class_codes, tie_orders),
      most_taken(tie_orders),
      kept(tie_orders) {
  std::ranges::transform(candidates.members(), tie_orders.begin(), signed_order);
}

void Insertions::Slab::recount_kept(Slot slot, const Groups& groups) {
  const std::size_t width = kept.size();
  while (kept_by_slot.size() <= slot) kept_by_slot.emplace_back(width, 0);
  std::vector<Losses> losses;
  losses.reserve(groups.size());
  for (const Group& group : groups) losses.emplace_back(group.size, from_group[group.place].data());
  find_majorities(losses, width, kept_by_slot[slot].data(), kept.data());
}

Insertions::Insertions(const VoronoiPartition& partition) : partition_(partition) {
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
  std::vector<bool> seen_slots(groups_.size());
  std::vector<bool> seen_places(places_ + moves.size());
  const auto resize = [&](Slot slot, Row point, std::int32_t amount) {
    if (slot == vacant) return vacant;
    Group& resized = group(slot, partition_.space().class_of(point));
    resized.size += amount;
    if (!seen_slots[slot]) change.slots.push_back(slot);
    if (!seen_places[resized.place]) change.groups.push_back(resized);
    seen_slots[slot] = true;
    seen_places[resized.place] = true;
    return resized.place;
  };
  for (const Move& move : moves) {
    change.points.push_back(move.point);
    change.from_places.push_back(resize(move.from, move.point, -1));
    change.to_places.push_back(resize(partition_.slot_of(move.point), move.point, 1));
  }
  for (const Slot slot : change.slots) {
    // An empty group's counts return to 0, ready for another group.
    for (const Group& group : groups_[slot]) {
      if (group.size == 0) free_places_.push_back(group.place);
    }
    std::erase_if(groups_[slot], [](const Group& group) { return group.size == 0; });
    std::ranges::sort(groups_[slot], std::greater(), &Group::size);
  }
  const auto update_slab = [&](std::size_t i) { update(slabs_[i], moves, change); };
  parallel_for(slabs_.size(), update_slab);
}

void Insertions::update(Slab& slab, const Moves& moves, const Update& change) const {
  const std::size_t width = slab.kept.size();
  while (slab.from_group.size() < places_) slab.from_group.emplace_back(width, 0);
  const auto add_to_class = [&](const Group& group, std::int32_t sign) {
    add(slab.from_class[group.code].data(), sign, slab.from_group[group.place].data(), width);
  };
  for (const Group& group : change.groups) add_to_class(group, -1);
  slab.candidates.visit(change.points, [&](std::size_t i, const float* distances) {
    const auto count = [&](std::uint32_t place, Neighbour representative, std::int32_t amount) {
      count_takers(distances, slab.tie_orders.data(), width, representative, amount,
                   slab.from_group[place].data());
    };
    if (moves[i].from != vacant) count(change.from_places[i], moves[i].representative, -1);
    count(change.to_places[i], partition_.nearest(moves[i].point), 1);
  });
  for (const Group& group : change.groups) {
    add_to_class(group, 1);
    raise(slab.most_taken.data(), slab.from_class[group.code].data(), width);
  }
  for (const Slot slot : change.slots) slab.recount_kept(slot, groups_[slot]);
}

std::optional<Step> Insertions::best() {
  const Space& space = partition_.space();
  std::int32_t most = -1;
  Row chosen = vacant;
  for (Slab& slab : slabs_) {
    const RowList& points = slab.candidates.members();
    const auto in_majority = [&](std::size_t i) { return slab.kept[i] + slab.most_taken[i]; };
    const auto leads = [&](std::size_t i) {
      return in_majority(i) != most ? in_majority(i) > most
                                    : tie_order(points[i]) < tie_order(chosen);
    };
    std::size_t exact_until = 0;
    for (std::size_t i = 0; i < points.size(); ++i) {
      if (!leads(i)) continue;
      const Row point = points[i];
      if (partition_.is_representative(point) || space.first_twin(point) != point) continue;
      if (i >= exact_until) {
        exact_until = padded(i + 1);
        find_highest(slab.from_class, exact_until - lane_count, slab.most_taken.data());
        if (!leads(i)) continue;
      }
      most = in_majority(i);
      chosen = point;
    }
  }
  if (chosen == vacant) return std::nullopt;
  return Step{chosen, space.size() - most};
}

}  // namespace aq
