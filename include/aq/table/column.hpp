#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "aq/core/rows.hpp"
#include "aq/table/cell.hpp"
#include "aq/table/code_list.hpp"

namespace aq {

/// One attribute's cells, as codes of one, two or four bytes. Codes below levels() index the
/// attribute's values or, for numbers and dates, the distinct numbers in ascending order, so that
/// learners never sort. The codes from levels() up are the kinds of Missing.
class Column {
 public:
  /// The bound of `codes` is `levels + missing_kinds`.
  Column(CodeList codes, Code levels, bool has_missing, std::vector<double> ascending = {})
      : levels_(levels),
        has_missing_(has_missing),
        codes_(std::move(codes)),
        numbers_(std::move(ascending)) {}

  std::size_t size() const { return codes_.size(); }
  Code levels() const { return levels_; }
  bool has_missing() const { return has_missing_; }
  /// Empty for nominal and ordinal attributes.
  const std::vector<double>& numbers() const { return numbers_; }

  /// Calls `use` with a pointer to the codes at their stored width: for loops over many rows.
  template <class Use>
  decltype(auto) with_codes(Use&& use) const {
    return codes_.with_codes(std::forward<Use>(use));
  }

  Code code(Row row) const { return codes_[row]; }
  Code code_of(Missing kind) const { return levels_ + static_cast<Code>(kind); }

  Cell decode(Code code) const {
    if (code >= levels_) return Cell::of_missing(static_cast<Missing>(code - levels_));
    return numbers_.empty() ? Cell::of_value(code) : Cell::of_number(numbers_[code]);
  }
  Cell cell(Row row) const { return decode(code(row)); }

 private:
  Code levels_;
  bool has_missing_;
  CodeList codes_;
  std::vector<double> numbers_;
};

}  // namespace aq
