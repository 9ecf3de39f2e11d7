#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "aq/table/column.hpp"

namespace aq {

/// Of the groups of cases that some columns cannot tell apart, those with more than one label. A
/// pure group stays pure however it is split, so it is forgotten, and splitting gets ever cheaper.
class MixedGroups {
 public:
  /// Before any column. Case i has the table row `rows[i]` and the label `labels[i]`; both must
  /// outlive this and its copies.
  MixedGroups(RowSpan rows, std::span<const Code> labels);

  /// Every kind of missing cell counts as a value of its own.
  void split(const Column& column);

  bool empty() const { return members_.empty(); }
  std::size_t size() const { return starts_.size() - 1; }
  /// A group's cases, ascending.
  RowSpan operator[](std::size_t index) const {
    return RowSpan(members_).subspan(starts_[index], starts_[index + 1] - starts_[index]);
  }

 private:
  RowSpan rows_;
  std::span<const Code> labels_;
  RowList members_;
  /// Where each group starts in `members_`, and where the last ends.
  RowList starts_ = {0};
};

}  // namespace aq
