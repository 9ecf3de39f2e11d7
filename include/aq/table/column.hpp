#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "aq/core/rows.hpp"
#include "aq/table/cell.hpp"

namespace aq {

/// One attribute's cells, as codes of one, two or four bytes. Codes below levels() index the
/// attribute's values or, for numbers and dates, the distinct numbers in ascending order, so that
/// learners never sort. The codes from levels() up are the kinds of Missing.
class Column {
 public:
  static Column of_values(std::span<const Code> codes, Code levels);
  static Column of_ranks(std::span<const Code> codes, std::vector<double> ascending);
  /// Calls `fill` with a pointer to room for `rows` codes at their stored width.
  template <class Fill>
  static Column filled(std::size_t rows, Code levels, bool has_missing,
                       std::vector<double> ascending, Fill&& fill) {
    Column column;
    column.levels_ = levels;
    column.has_missing_ = has_missing;
    column.numbers_ = std::move(ascending);
    const auto make = [&](auto& codes) {
      codes.resize(rows);
      fill(codes.data());
    };
    if (levels <= narrow_levels) {
      make(column.narrow_);
    } else if (levels <= medium_levels) {
      make(column.medium_);
    } else {
      make(column.wide_);
    }
    return column;
  }

  std::size_t size() const { return narrow_.size() + medium_.size() + wide_.size(); }
  Code levels() const { return levels_; }
  bool has_missing() const { return has_missing_; }
  /// Empty for nominal and ordinal attributes.
  const std::vector<double>& numbers() const { return numbers_; }

  /// Calls `use` with a pointer to the codes at their stored width: for loops over many rows.
  template <class Use>
  decltype(auto) with_codes(Use&& use) const {
    if (levels_ <= narrow_levels) return use(narrow_.data());
    if (levels_ <= medium_levels) return use(medium_.data());
    return use(wide_.data());
  }

  Code code(Row row) const {
    return with_codes([row](const auto* codes) -> Code { return codes[row]; });
  }

  Cell decode(Code code) const {
    if (code >= levels_) return Cell::of_missing(static_cast<Missing>(code - levels_));
    return numbers_.empty() ? Cell::of_value(code) : Cell::of_number(numbers_[code]);
  }
  Cell cell(Row row) const { return decode(code(row)); }

 private:
  static constexpr Code narrow_levels = 0x100 - missing_kinds;
  static constexpr Code medium_levels = 0x10000 - missing_kinds;

  Code levels_ = 0;
  bool has_missing_ = false;
  std::vector<std::uint8_t> narrow_;
  std::vector<std::uint16_t> medium_;
  std::vector<std::uint32_t> wide_;
  std::vector<double> numbers_;
};

}  // namespace aq
