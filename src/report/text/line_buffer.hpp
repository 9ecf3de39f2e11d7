#pragma once

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <string>
#include <string_view>

namespace aq {

/// Lines of CSV, written a cell at a time with one check for room each.
class LineBuffer {
 public:
  /// Returns where up to `size` bytes may be written; `keep` then takes their end.
  char* room(std::size_t size) {
    if (used_ + size > text_.size()) text_.resize(2 * (used_ + size));
    return text_.data() + used_;
  }
  void keep(const char* end) { used_ = end - text_.data(); }

  /// Makes room for about `times` what it holds, which spares the copies of growing step by step.
  void expect_in_all(std::size_t times) {
    constexpr std::size_t most = 1U << 22U;  // The first lines may be far longer than the rest.
    text_.resize(std::max(text_.size(), std::min(most, used_ * (times + times / 8))));
  }

  /// A cell that is quoted already, and the comma after it.
  void add_cell(std::string_view cell) {
    char* const end = std::ranges::copy(cell, room(cell.size() + 1)).out;
    *end = ',';
    keep(end + 1);
  }

  /// Cells that have their commas too.
  void add_cells(std::string_view cells) {
    char* const start = room(cells.size());
    keep(start + cells.copy(start, cells.size()));
  }

  void add_number(std::size_t number) {
    constexpr std::size_t longest = 20;
    char* const start = room(longest + 1);
    char* const end = std::to_chars(start, start + longest, number).ptr;
    *end = ',';
    keep(end + 1);
  }

  /// A share from 0 to 1, as a count of its last decimal place.
  template <std::size_t decimals>
  void add_share(std::uint32_t count) {
    char* const start = room(decimals + 3);
    for (std::size_t place = decimals; place > 0; --place, count /= 10) {
      start[1 + place] = static_cast<char>('0' + count % 10);
    }
    start[0] = static_cast<char>('0' + count);
    start[1] = '.';
    start[decimals + 2] = ',';
    keep(start + decimals + 3);
  }

  /// In place of the last comma.
  void end_line() { text_[used_ - 1] = '\n'; }

  std::string take() {
    text_.resize(used_);
    return std::move(text_);
  }

 private:
  std::string text_;
  std::size_t used_ = 0;
};

}  // namespace aq
