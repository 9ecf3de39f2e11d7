#include "induce/exact/mixed_groups.hpp"

#include <algorithm>
#include <functional>

namespace aq {

MixedGroups::MixedGroups(RowSpan rows, std::span<const Code> labels)
    : rows_(rows), labels_(labels) {
  if (std::ranges::adjacent_find(labels, std::not_equal_to{}) == labels.end()) return;
  members_ = first_rows(rows.size());
  starts_.push_back(static_cast<Row>(rows.size()));
}

void MixedGroups::split(const Column& column) {
  if (empty()) return;
  /// The cases of the group in hand that have one code.
  struct Part {
    Row size = 0;
    Code label = 0;
    /// Where its next case goes.
    Row place = 0;
    bool is_mixed = false;
  };
  std::vector<Part> parts(column.levels() + missing_kinds);
  std::vector<Code> met;
  RowList members(members_.size());
  RowList starts = {0};
  column.with_codes([&](const auto* cells) {
    for (std::size_t index = 0; index < size(); ++index) {
      for (const Row member : (*this)[index]) {
        const Code code = cells[rows_[member]];
        Part& part = parts[code];
        if (part.size++ == 0) {
          met.push_back(code);
          part.label = labels_[member];
        }
        part.is_mixed |= part.label != labels_[member];
      }
      for (const Code code : met) {
        parts[code].place = starts.back();
        if (parts[code].is_mixed) starts.push_back(starts.back() + parts[code].size);
      }
      for (const Row member : (*this)[index]) {
        if (Part& part = parts[cells[rows_[member]]]; part.is_mixed) members[part.place++] = member;
      }
      for (const Code code : met) parts[code] = {};
      met.clear();
    }
  });
  members.resize(starts.back());
  members_ = std::move(members);
  starts_ = std::move(starts);
}

}  // namespace aq
