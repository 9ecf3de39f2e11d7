#include "cluster/space/deletions.hpp"

#include <algorithm>
#include <utility>

namespace aq {

Deletions::Deletions(const VoronoiPartition& partition)
    : partition_(partition),
      distances_(padded(partition.space().size())),
      heirs_(partition.space().size(), vacant),
      bequests_(partition.slots().size()),
      prices_(bequests_.size()) {
  const std::vector<Neighbour> heirs = partition.runners_up(first_rows(heirs_.size()));
  for (Row point = 0; point < heirs.size(); ++point) name_heir(point, vacant, heirs[point]);
}

void Deletions::count(Slot owner, Row point, int amount) {
  if (heirs_[point] == vacant) return;
  prices_[owner].reset();
  const auto key = [](const Bequest& bequest) {
    return std::uint64_t{bequest.heir} << 32U | bequest.code;
  };
  const Bequest wanted{heirs_[point], partition_.space().class_of(point), 0};
  std::vector<Bequest>& bequests = bequests_[owner];
  auto found = std::ranges::lower_bound(bequests, key(wanted), {}, key);
  if (found == bequests.end() || key(*found) != key(wanted)) found = bequests.insert(found, wanted);
  found->size += amount;
  if (found->size == 0) bequests.erase(found);
}

void Deletions::name_heir(Row point, Slot filed, Neighbour heir) {
  count(filed, point, -1);
  distances_[point] = heir.distance;
  heirs_[point] = heir.point == vacant ? vacant : partition_.slot_of(heir.point);
  count(partition_.slot_of(point), point, 1);
}

void Deletions::follow_insertion(const DistancesFrom& inserted, const Moves& moves) {
  bequests_.resize(partition_.slots().size());
  prices_.resize(bequests_.size());
  for (const Move& move : moves) {
    // A representative never moves, so the one that the point has left is still in its slot.
    name_heir(move.point, move.from, move.representative);
  }
  const Slot opened = partition_.slot_of(inserted.point());
  for (const Row point : points_within(inserted.data(), distances_.data(), heirs_.size())) {
    if (partition_.slot_of(point) == opened) continue;
    const Neighbour offered{inserted[point], inserted.point()};
    if (heirs_[point] == vacant ||
        nearer(offered, {distances_[point], partition_.slots()[heirs_[point]]})) {
      name_heir(point, partition_.slot_of(point), offered);
    }
  }
  forget_prices(moves);
}

void Deletions::follow_removal(const Moves& moves) {
  RowList bereft;
  for (const Move& move : moves) {
    count(move.from, move.point, -1);
    heirs_[move.point] = vacant;
  }
  for (Row point = 0; point < heirs_.size(); ++point) {
    if (heirs_[point] == vacant || partition_.slots()[heirs_[point]] == vacant) {
      bereft.push_back(point);
    }
  }
  const std::vector<Neighbour> heirs = partition_.runners_up(bereft);
  for (std::size_t i = 0; i < bereft.size(); ++i) {
    name_heir(bereft[i], partition_.slot_of(bereft[i]), heirs[i]);
  }
  forget_prices(moves);
}

void Deletions::forget_prices(const Moves& moves) {
  std::vector<std::uint8_t> changed(prices_.size());
  for (const Move& move : moves) changed[move.from] = changed[partition_.slot_of(move.point)] = 1;
  for (Row point = 0; point < heirs_.size(); ++point) {
    if (heirs_[point] != vacant && changed[heirs_[point]] != 0) {
      prices_[partition_.slot_of(point)].reset();
    }
  }
}

std::ptrdiff_t Deletions::price(Slot slot) const {
  std::ptrdiff_t added = partition_.majority_size(slot);
  Slot heir = vacant;
  std::uint32_t majority = 0;
  for (const Bequest& bequest : bequests_[slot]) {
    majority = bequest.heir == heir ? majority : partition_.majority_size(bequest.heir);
    heir = bequest.heir;
    const std::uint32_t grown =
        std::max(majority, partition_.count(heir, bequest.code) + bequest.size);
    added -= grown - std::exchange(majority, grown);
  }
  return added;
}

std::optional<Step> Deletions::best() {
  if (partition_.size() < 2) return std::nullopt;
  std::optional<Step> best;
  for (Slot slot = 0; slot < bequests_.size(); ++slot) {
    const Row point = partition_.slots()[slot];
    if (point == vacant) continue;
    std::optional<std::ptrdiff_t>& known = prices_[slot];
    if (!known) known = price(slot);
    const std::size_t minority = partition_.minority() + *known;
    if (!best ||
        std::pair(minority, tie_order(point)) < std::pair(best->minority, tie_order(best->point))) {
      best = Step{point, minority};
    }
  }
  return best;
}

}  // namespace aq
