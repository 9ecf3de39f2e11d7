#pragma once

#include <cstddef>
#include <utility>

#include "aq/core/row_set.hpp"

namespace aq {

/// The uncovered positives that a growing rule still matches. Cuts take cases away one at a time
/// and values a block at a time, so it is both a bitset and, when asked, a sparse set.
class Goal {
 public:
  explicit Goal(std::size_t cases) : members_(cases) {}

  void assign(const SparseRows& cases) {
    listed_.remove_from(members_);
    listed_ = cases;
    listed_.add_to(members_);
    size_ = static_cast<Row>(cases.count());
  }

  Row size() const { return size_; }
  bool contains(Row position) const { return members_.contains(position); }
  const SparseRows& cases() {
    if (listed_.count() != size_) listed_.assign_common(listed_, members_.words().data(), 0);
    return listed_;
  }

  /// Erases the members that `positions` has at these indices.
  void erase(RowSpan indices, RowSpan positions) {
    for (const Row index : indices) members_.erase(positions[index]);
    size_ -= indices.size();
  }

  /// Keeps only the subset `part`, and leaves in it the cases that went.
  void split(SparseRows& part) {
    cases().remove_from(members_);
    part.add_to(members_);
    listed_.subtract(members_);
    std::swap(listed_, part);
    size_ = static_cast<Row>(listed_.count());
  }

 private:
  RowSet members_;
  /// May still list erased cases.
  SparseRows listed_;
  Row size_ = 0;
};

}  // namespace aq
