#include "induce/lem2/listing.hpp"

#include <algorithm>
#include <numeric>

namespace aq {
namespace {

/// `depths` has how far each member is below the highest rung.
void sort_by_counting(std::span<Listing::Entry> order, RowSpan depths, Row deepest) {
  RowList buckets(deepest + 2);
  for (const Row depth : depths) ++buckets[depth + 1];
  std::partial_sum(buckets.begin(), buckets.end(), buckets.begin());
  for (Row member = 0; member < order.size(); ++member) {
    order[buckets[depths[member]]++] = {2 * member};
  }
  for (const Row end : buckets) {
    if (end > 0) order[end - 1].bits |= 1U;
  }
}

void sort_by_comparing(std::span<Listing::Entry> order, RowSpan depths) {
  const auto depth = [depths](Listing::Entry entry) { return depths[entry.member()]; };
  for (Row member = 0; member < order.size(); ++member) order[member] = {2 * member};
  std::ranges::sort(order, {}, depth);
  for (std::size_t i = 0; i < order.size(); ++i) {
    order[i].bits |= i + 1 == order.size() || depth(order[i]) != depth(order[i + 1]) ? 1 : 0;
  }
}

}  // namespace

Listing::Listing(std::size_t ladders, std::size_t all_cases, const SparseRows& cases)
    : ladders_(ladders),
      lanes_((ladders + lane_width - 1) / lane_width * lane_width),
      all_cases_(all_cases) {
  if (ladders == 0) return;
  members_ = std::make_unique_for_overwrite<Row[]>(all_cases);
  positions_.reserve(cases.count());
  cases.for_each([this](Row position) {
    members_[position] = size();
    positions_.push_back(position);
  });
  rungs_ = std::make_unique_for_overwrite<std::int32_t[]>((size() + 1) * lanes_);
  std::fill_n(&rungs_[size() * lanes_], lanes_, -1);
  orders_.resize(start_of(ladders));
}

Listing::Listing(const Pairs& pairs, const SparseRows& cases)
    : Listing(pairs.ladders().size(), pairs.cases().size(), cases) {
  const Row members = size();
  std::fill_n(rungs_.get(), members * lanes_, -1);
  RowList depths(members);
  for (std::size_t index = 0; index < ladders_; ++index) {
    const Ladder& ladder = pairs.ladders()[index];
    const Row highest = ladder.top() + 1;
    for (Row member = 0; member < members; ++member) {
      const Row rung = ladder.rung(positions_[member]);
      rungs_[member * lanes_ + index] = static_cast<std::int32_t>(rung);
      depths[member] = highest - rung;
    }
    const std::span<Entry> order(&orders_[start_of(index)], members);
    // For a small class a ladder is far longer than the list.
    if (highest > 32 * std::size_t{members}) {
      sort_by_comparing(order, depths);
    } else {
      sort_by_counting(order, depths, highest);
    }
    orders_[start_of(index) + members] = {2 * members + 1};
  }
}

Listing::Listing(const Listing& wider, const SparseRows& cases)
    : Listing(wider.ladders_, wider.all_cases_, cases) {
  // For each of the wider's members: twice its new number and one, or 0 if it has none.
  RowList renumbered(wider.size() + 1);
  renumbered.back() = 2 * size() + 1;
  for (Row member = 0; member < size(); ++member) {
    const Row old = wider.member(positions_[member]);
    renumbered[old] = 2 * member + 1;
    std::copy_n(&wider.rungs_[old * lanes_], lanes_, &rungs_[member * lanes_]);
  }
  // The last entry so far is written again and again, as a branch would be mispredicted.
  Entry* last = orders_.data();
  Row bits = 0;
  for (const Entry entry : std::span(wider.orders_).subspan(1)) {
    const Row kept = renumbered[entry.member()];
    last += kept & 1U;
    bits = (bits & ((kept & 1U) - 1)) | (kept & ~1U) | (entry.bits & 1U);
    last->bits = bits;
  }
}

}  // namespace aq
