#include "induce/lem2/listing.hpp"

#include <algorithm>
#include <numeric>

namespace aq {

Listing::Listing(const Pairs& pairs)
    : ladders_(pairs.ladders()),
      lanes_((ladders_.size() + lane_width - 1) / lane_width * lane_width) {
  if (!ladders_.empty()) members_ = std::make_unique_for_overwrite<Row[]>(pairs.cases().size());
}

void Listing::assign(const SparseRows& cases) {
  positions_.clear();
  positions_.reserve(cases.count());
  cases.for_each([this](Row position) {
    members_[position] = size();
    positions_.push_back(position);
  });
  const Row members = size();
  rungs_.assign((members + 1) * lanes_, -1);
  orders_.resize((members + 1) * ladders_.size());
  depths_.resize(members);
  for (std::size_t ladder = 0; ladder < ladders_.size(); ++ladder) {
    const Row highest = ladders_[ladder].top() + 1;
    for (Row member = 0; member < members; ++member) {
      const Row rung = ladders_[ladder].rung(positions_[member]);
      rungs_[member * lanes_ + ladder] = static_cast<std::int32_t>(rung);
      depths_[member] = highest - rung;
    }
    const std::span<Entry> order = std::span(orders_).subspan(ladder * (members + 1), members + 1);
    // For a small class a ladder is far longer than the list.
    if (highest > 32 * std::size_t{members}) {
      sort_by_comparing(order.first(members));
    } else {
      sort_by_counting(order.first(members), highest);
    }
    order.back() = {2 * members + 1};
  }
}

void Listing::sort_by_counting(std::span<Entry> order, Row deepest) {
  buckets_.assign(deepest + 2, 0);
  for (const Row depth : depths_) ++buckets_[depth + 1];
  std::partial_sum(buckets_.begin(), buckets_.end(), buckets_.begin());
  for (Row member = 0; member < order.size(); ++member) {
    order[buckets_[depths_[member]]++] = {2 * member};
  }
  for (const Row end : buckets_) {
    if (end > 0) order[end - 1].bits |= 1U;
  }
}

void Listing::sort_by_comparing(std::span<Entry> order) const {
  const auto depth = [this](Entry entry) { return depths_[entry.member()]; };
  for (Row member = 0; member < order.size(); ++member) order[member] = {2 * member};
  std::ranges::sort(order, {}, depth);
  for (std::size_t i = 0; i < order.size(); ++i) {
    order[i].bits |= i + 1 == order.size() || depth(order[i]) != depth(order[i + 1]) ? 1 : 0;
  }
}

}  // namespace aq
