#include "cluster/space/partition.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "aq/core/dispatch.hpp"
#include "aq/core/parallel.hpp"

namespace aq {
namespace {

constexpr float infinity = std::numeric_limits<float>::infinity();

/// Makes `offered` the best of each point to which it is strictly nearer, its own points aside.
AQ_DISPATCHED void offer(Row offered, Slot slot, const float* distances, const Slot* own,
                         std::size_t count, float* least, Row* best) {
  for_lanes(count, [=](std::size_t i) {
    const float distance = distances[i];
    const float held = least[i];
    const Row wins = -(static_cast<Row>(distance < held) & static_cast<Row>(own[i] != slot));
    least[i] = wins != 0 ? distance : held;
    best[i] = (offered & wins) | (best[i] & ~wins);
  });
}

}  // namespace

VoronoiPartition::VoronoiPartition(const Space& space, RowSpan representatives, Counts counts)
    : space_(&space),
      has_counts_(counts == Counts::kept),
      slot_of_(space.size(), vacant),
      distances_(padded(space.size()), infinity) {
  for (const Row point : representatives) slot_of_[point] = open_slot(point);
  // The other points have no cluster yet, so their runner-up is their nearest.
  const std::vector<Neighbour> nearest = runners_up(first_rows(space.size()));
  Moves arrivals(space.size());
  for (Row point = 0; point < space.size(); ++point) {
    const bool is_placed = slot_of_[point] != vacant;
    distances_[point] = is_placed ? self_distance : nearest[point].distance;
    if (!is_placed) slot_of_[point] = slot_of_[nearest[point].point];
    arrivals[point].point = point;
  }
  recount(arrivals);
}

Slot VoronoiPartition::open_slot(Row representative) {
  const auto slot = static_cast<Slot>(std::ranges::find(slots_, vacant) - slots_.begin());
  if (slot == slots_.size()) slots_.emplace_back();
  if (has_counts_) {
    majority_sizes_.resize(slots_.size());
    counts_.resize(slots_.size() * space_->class_codes());
  }
  slots_[slot] = representative;
  rank(representative);
  return slot;
}

void VoronoiPartition::rank(Row representative) {
  const auto order = [](Row point) { return tie_order(point); };
  ranked_.insert(std::ranges::lower_bound(ranked_, order(representative), {}, order),
                 representative);
}

Moves VoronoiPartition::insert(const DistancesFrom& point) {
  const Slot slot = open_slot(point.point());
  const RowList reached = points_within(point.data(), distances_.data(), space_->size());
  Moves moves;
  moves.reserve(reached.size());
  for (const Row other : reached) {
    const Slot from = slot_of_[other];
    const Neighbour held = nearest(other);
    if (!nearer({point[other], point.point()}, held)) continue;
    moves.push_back({other, from, held});
    slot_of_[other] = slot;
    distances_[other] = point[other];
  }
  recount(moves);
  return moves;
}

Moves VoronoiPartition::remove(RowSpan representatives) {
  const RowList before = slots_;
  for (const Row point : representatives) slots_[slot_of_[point]] = vacant;
  std::erase_if(ranked_, [this](Row point) { return slots_[slot_of_[point]] == vacant; });

  RowList orphans(space_->size() + 1);
  std::size_t found = 0;
  for (Row point = 0; point < space_->size(); ++point) {
    orphans[found] = point;
    found += slots_[slot_of_[point]] == vacant ? 1 : 0;
  }
  orphans.resize(found);

  const std::vector<Neighbour> heirs = runners_up(orphans);
  Moves moves(found);
  for (std::size_t i = 0; i < found; ++i) {
    const Row point = orphans[i];
    moves[i] = {point, slot_of_[point], {distances_[point], before[slot_of_[point]]}};
    slot_of_[point] = slot_of_[heirs[i].point];
    distances_[point] = heirs[i].distance;
  }
  recount(moves);
  return moves;
}

VoronoiPartition::Change VoronoiPartition::become(RowSpan representatives) {
  Change change{slots_, {}};
  RowList unwanted = slots_;
  for (const Row point : representatives) {
    if (is_representative(point)) {
      unwanted[slot_of_[point]] = vacant;
    } else {
      change.steps.push_back(insert(DistancesFrom(*space_, point)));
    }
  }
  std::erase(unwanted, vacant);
  if (!unwanted.empty()) change.steps.push_back(remove(unwanted));
  return change;
}

void VoronoiPartition::undo(Change change) {
  for (; !change.steps.empty(); change.steps.pop_back()) {
    for (Move& move : change.steps.back()) {
      std::swap(slot_of_[move.point], move.from);
      distances_[move.point] = move.representative.distance;
    }
    recount(change.steps.back());
  }
  change.slots_before.resize(slots_.size(), vacant);
  for (Slot slot = 0; slot < slots_.size(); ++slot) {
    const Row before = change.slots_before[slot];
    if (slots_[slot] == before) continue;
    std::erase(ranked_, std::exchange(slots_[slot], before));
    if (before != vacant) rank(before);
  }
}

void VoronoiPartition::recount(const Moves& moves) {
  if (!has_counts_) return;
  const std::size_t codes = space_->class_codes();
  std::vector<Slot> changed;
  changed.reserve(slots_.size());
  const auto add = [&](Slot slot, Code code, int amount) {
    counts_[slot * codes + code] += amount;
    if (majority_sizes_[slot] == vacant) return;
    in_majority_ -= std::exchange(majority_sizes_[slot], vacant);
    changed.push_back(slot);
  };
  for (const Move& move : moves) {
    if (move.from != vacant) add(move.from, space_->class_of(move.point), -1);
    add(slot_of_[move.point], space_->class_of(move.point), 1);
  }
  for (const Slot slot : changed) {
    majority_sizes_[slot] = std::ranges::max(std::span(&counts_[slot * codes], codes));
    in_majority_ += majority_sizes_[slot];
  }
}

std::size_t VoronoiPartition::count_majorities() const {
  struct Tally {
    Code code = 0;
    std::uint32_t size = 0;
    std::uint32_t largest = 0;
  };
  // The points come class by class, so a cluster needs to count only the latest.
  std::vector<Tally> tallies(slots_.size());
  for (const Row point : space_->by_class()) {
    Tally& tally = tallies[slot_of_[point]];
    const Code code = space_->class_of(point);
    tally.size = tally.size * static_cast<std::uint32_t>(tally.code == code) + 1;
    tally.code = code;
    tally.largest = std::max(tally.largest, tally.size);
  }
  std::size_t total = 0;
  for (const Tally& tally : tallies) total += tally.largest;
  return total;
}

RowList VoronoiPartition::representatives() const {
  RowList points = ranked_;
  std::ranges::sort(points);
  return points;
}

std::vector<RowList> VoronoiPartition::members() const {
  std::vector<RowList> lists(slots_.size());
  for (Row point = 0; point < slot_of_.size(); ++point) lists[slot_of_[point]].push_back(point);
  return lists;
}

Neighbour VoronoiPartition::stored_runner_up(Row point) const {
  // Among many representatives, one is mostly a near neighbour.
  if (ranked_.size() * Space::listed_neighbours > 2 * space_->size()) {
    for (const Neighbour near : space_->neighbours(point)) {
      const Slot slot = slot_of_[near.point];
      if (slot != slot_of_[point] && slot != vacant && slots_[slot] == near.point) return near;
    }
  }
  const float* const distances = space_->stored(point);
  Neighbour best{infinity, vacant};
  for (const Row other : ranked_) {
    if (distances[other] < best.distance && slot_of_[other] != slot_of_[point]) {
      best = {distances[other], other};
    }
  }
  return best;
}

std::vector<Neighbour> VoronoiPartition::runners_up(RowSpan points) const {
  std::vector<Neighbour> neighbours(points.size());
  // Reading the row of each of many representatives, for a few cells, would miss the cache.
  if (space_->stored(0) != nullptr && points.size() < ranked_.size()) {
    std::ranges::transform(points, neighbours.begin(),
                           [this](Row point) { return stored_runner_up(point); });
    return neighbours;
  }
  const auto search_run = [&](std::size_t first, std::size_t end) {
    const RowSpan run = points.subspan(first, end - first);
    std::vector<Slot> own(padded(run.size()));
    std::ranges::transform(run, own.begin(), [this](Row point) { return slot_of_[point]; });
    std::vector<float> least(own.size(), infinity);
    RowList best(own.size(), vacant);
    Targets(*space_, {run.begin(), run.end()})
        .visit(ranked_, [&](std::size_t i, const float* distances) {
          offer(ranked_[i], slot_of_[ranked_[i]], distances, own.data(), run.size(), least.data(),
                best.data());
        });
    for (std::size_t i = 0; i < run.size(); ++i) neighbours[first + i] = {least[i], best[i]};
  };
  // Stored distances are read fastest in whole rows.
  const std::size_t length = space_->stored(0) != nullptr ? space_->size() : 512;
  parallel_for_runs(points.size(), length, true, search_run);
  return neighbours;
}

}  // namespace aq
