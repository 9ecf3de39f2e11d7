#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace aq {

/// A run of cells, stored end to end each with a comma after it. The `padding` bytes from any
/// place in a cell may be read, so that short cells can be compared in one step.
class CellList {
 public:
  static constexpr std::size_t padding = 32;

  /// Cells at equal steps, such as a column. Valid until the list changes.
  struct Slice {
    const char* text;
    const std::uint32_t* starts;
    std::size_t step;

    std::string_view operator[](std::size_t index) const {
      const std::uint32_t* const start = starts + index * step;
      return {text + start[0], start[1] - start[0] - 1};
    }
    Slice from(std::size_t index) const { return {text, starts + index * step, step}; }
  };

  std::size_t size() const { return size_; }
  std::size_t bytes() const { return starts_[size_]; }
  Slice slice(std::size_t first, std::size_t step) const {
    return {text_.data(), starts_.data() + first, step};
  }
  std::string_view operator[](std::size_t cell) const { return slice(cell, 1)[0]; }

  void add(std::string_view cell);
  /// Adds the cells of a line that has no quotes. It ends with '\n'.
  void add_delimited(std::string_view line, char delimiter);
  /// The same where quotes only wrap whole cells that need none; else adds nothing and is false.
  bool add_simply_quoted(std::string_view line, char delimiter);
  /// Adds the runs of characters between white space.
  void add_words(std::string_view text);
  void truncate(std::size_t size) { size_ = size; }

 private:
  void make_room(std::size_t bytes, std::size_t cells);

  std::string text_;
  std::vector<std::uint32_t> starts_ = {0};
  std::size_t size_ = 0;
};

}  // namespace aq
