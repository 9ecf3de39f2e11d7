#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "aq/table/schema.hpp"
#include "table/records/cell_list.hpp"

namespace aq {

/// Numbers the distinct texts that it is given, from 0 in order of first appearance.
class Dictionary {
 public:
  Code size() const { return static_cast<Code>(ends_.size()); }
  std::size_t bytes() const { return text_.size(); }
  std::string_view operator[](Code code) const {
    const std::uint32_t begin = code == 0 ? 0 : ends_[code - 1];
    return {text_.data() + begin, ends_[code] - begin};
  }

  /// Adds `text` if it is new.
  Code code_of(std::string_view text);
  /// The same for as many cells as there are `codes`, but faster.
  void code_cells(CellList::Slice cells, std::span<Code> codes);

  /// Gives `text` the next code even if it is there already. Nothing can be looked up afterwards.
  Code append(std::string_view text) {
    text_ += text;
    ends_.push_back(text_.size());
    return size() - 1;
  }

  /// Frees the memory that only looking up needs.
  void drop_index();

 private:
  /// A short text filled up with 0xff, which UTF-8 never has; or a long text's hash, and 0.
  using Key = std::array<std::uint64_t, 2>;
  static constexpr Code vacant = ~Code{0};
  static constexpr unsigned first_bits = 6;

  static Key key_of(std::string_view text);
  /// The slot that has the text, or the vacant one where it belongs.
  std::size_t slot_of(std::string_view text, Key key) const;
  void grow();
  /// These stop at the first cell from `index` on that they cannot find, and return its index.
  template <std::size_t Longest>
  std::size_t find_short(CellList::Slice cells, std::span<Code> codes, std::size_t index) const;
  std::size_t find_letters(CellList::Slice cells, std::span<Code> codes) const;

  std::string text_;
  std::vector<std::uint32_t> ends_;
  std::vector<Key> keys_;
  std::vector<Code> slots_ = std::vector<Code>(1U << first_bits, vacant);
  std::size_t longest_ = 0;
  unsigned shift_ = 64 - first_bits;
};

}  // namespace aq
