#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "aq/table/schema.hpp"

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

  std::optional<Code> find(std::string_view text) const;
  /// Adds `text` if it is new.
  Code code_of(std::string_view text);

  /// The same for a cell of a CellList, which may be read past its end.
  Code code_of_cell(std::string_view cell) {
    return code_of(cell, cell.size() <= sizeof(Key) ? short_key(cell) : key_of(cell));
  }

  /// Gives `text` the next code even if it is there already. Nothing can be looked up afterwards.
  void append(std::string_view text) {
    text_ += text;
    ends_.push_back(text_.size());
  }

  /// Frees the memory that only looking up needs.
  void drop_index();

 private:
  /// A short text filled up with 0xff, which UTF-8 never has; or a long text's hash, and 0.
  using Key = std::array<std::uint64_t, 2>;
  static constexpr Code vacant = ~Code{0};
  static constexpr unsigned first_bits = 6;

  static Key short_key(std::string_view cell) {
    static constexpr std::array<std::uint64_t, 4> filler = {0, 0, ~0ULL, ~0ULL};
    Key key;
    Key mask;
    std::memcpy(&key, cell.data(), sizeof key);
    std::memcpy(&mask, reinterpret_cast<const char*>(&filler) + sizeof key - cell.size(),
                sizeof mask);
    return {key[0] | mask[0], key[1] | mask[1]};
  }
  static Key key_of(std::string_view text);

  std::size_t home(const Key& key) const {
    const std::uint64_t mixed = key[0] * 0x9e3779b97f4a7c15U + key[1] * 0xbf58476d1ce4e5b9U;
    return ((mixed ^ (mixed >> 32U)) * 0x94d049bb133111ebU) >> shift_;
  }

  /// The slot that has the text, or the vacant one where it belongs.
  std::size_t slot_of(std::string_view text, const Key& key) const {
    for (std::size_t slot = home(key);; slot = (slot + 1) & (slots_.size() - 1)) {
      const Code code = slots_[slot];
      if (code == vacant) return slot;
      if (((keys_[code][0] ^ key[0]) | (keys_[code][1] ^ key[1])) != 0) continue;
      if (text.size() <= sizeof(Key) || (*this)[code] == text) return slot;
    }
  }

  Code code_of(std::string_view text, Key key) {
    const std::size_t slot = slot_of(text, key);
    return slots_[slot] == vacant ? insert(text, key, slot) : slots_[slot];
  }
  Code insert(std::string_view text, Key key, std::size_t slot);

  std::string text_;
  std::vector<std::uint32_t> ends_;
  std::vector<Key> keys_;
  std::vector<Code> slots_ = std::vector<Code>(1U << first_bits, vacant);
  unsigned shift_ = 64 - first_bits;
};

}  // namespace aq
