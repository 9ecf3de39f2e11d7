#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "induce/lem2/pairs.hpp"

namespace aq {

/// Some cases, numbered afresh as members, with their rungs and their order on every ladder.
class Listing {
 public:
  /// A member's rungs are padded to a multiple of this many lanes.
  static constexpr std::size_t lane_width = 8;

  /// A place in an order.
  struct Entry {
    Row bits = 0;

    Row member() const { return bits >> 1U; }
    bool ends_rung() const { return (bits & 1U) != 0; }
  };

  /// Lists nothing if there are no ladders.
  Listing(const Pairs& pairs, const SparseRows& cases);
  /// For some of the cases of `wider`, which spares the sorting.
  Listing(const Listing& wider, const SparseRows& cases);

  Row size() const { return static_cast<Row>(positions_.size()); }
  RowSpan positions() const { return positions_; }
  Row member(Row position) const { return members_[position]; }

  std::size_t lanes() const { return lanes_; }
  /// Member by member.
  const std::int32_t* rungs() const { return rungs_.get(); }
  std::int32_t rung(Row member, std::size_t ladder) const {
    return rungs_[member * lanes_ + ladder];
  }
  /// From the highest rung down. It ends with the extra member size(), whose rung is -1.
  const Entry* order(std::size_t ladder) const { return &orders_[start_of(ladder)]; }

 private:
  Listing(std::size_t ladders, std::size_t all_cases, const SparseRows& cases);
  /// The first entry is spare.
  std::size_t start_of(std::size_t ladder) const { return 1 + ladder * (size() + 1); }

  std::size_t ladders_;
  std::size_t lanes_;
  std::size_t all_cases_;
  RowList positions_;
  /// By position. Only the members' places are ever written, so a small class pays for no more.
  std::unique_ptr<Row[]> members_;
  std::unique_ptr<std::int32_t[]> rungs_;
  std::vector<Entry> orders_;
};

}  // namespace aq
