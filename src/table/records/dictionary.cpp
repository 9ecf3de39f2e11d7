#include "table/records/dictionary.hpp"

#include <algorithm>
#include <cstring>
#include <functional>

namespace aq {
namespace {

std::uint64_t hash_of(std::uint64_t first, std::uint64_t second) {
  return first * 0x9e3779b97f4a7c15U + second * 0xbf58476d1ce4e5b9U;
}

std::uint64_t word_at(const void* bytes, std::size_t offset) {
  std::uint64_t word = 0;
  std::memcpy(&word, static_cast<const char*>(bytes) + offset, sizeof word);
  return word;
}

}  // namespace

Code Dictionary::code_of(std::string_view text) {
  const Key key = key_of(text);
  Code& code = slots_[slot_of(text, key)];
  if (code != vacant) return code;
  code = append(text);
  keys_.push_back(key);
  longest_ = std::max(longest_, text.size());
  // While the slots fit the cache, keep them sparse: a collision costs a mispredicted branch.
  const std::size_t slots_per_text = slots_.size() < 4096 ? 4 : 2;
  if (size() * slots_per_text > slots_.size()) grow();
  return size() - 1;
}

void Dictionary::code_cells(CellList::Slice cells, std::span<Code> codes) {
  const bool are_letters = size() > 0 && bytes() == size() && codes.size() >= 64;
  std::size_t index = are_letters ? find_letters(cells, codes) : 0;
  for (;; ++index) {
    index = longest_ < 8 ? find_short<7>(cells, codes, index)
                         : find_short<sizeof(Key)>(cells, codes, index);
    if (index == codes.size()) return;
    codes[index] = code_of(cells[index]);
  }
}

void Dictionary::drop_index() {
  keys_ = std::vector<Key>();
  slots_ = std::vector<Code>();
}

Dictionary::Key Dictionary::key_of(std::string_view text) {
  if (text.size() > sizeof(Key)) return {std::hash<std::string_view>{}(text), 0};
  Key key = {~0ULL, ~0ULL};
  text.copy(reinterpret_cast<char*>(&key), text.size());
  return key;
}

std::size_t Dictionary::slot_of(std::string_view text, Key key) const {
  std::size_t slot = hash_of(key[0], key[1]) >> shift_;
  for (; slots_[slot] != vacant; slot = (slot + 1) & (slots_.size() - 1)) {
    const Key& other = keys_[slots_[slot]];
    if (other[0] != key[0] || other[1] != key[1]) continue;
    if (text.size() <= sizeof(Key) || (*this)[slots_[slot]] == text) break;
  }
  return slot;
}

void Dictionary::grow() {
  --shift_;
  slots_.assign(slots_.size() * 2, vacant);
  for (Code code = 0; code < size(); ++code) {
    slots_[slot_of((*this)[code], keys_[code])] = code;
  }
}

template <std::size_t Longest>
std::size_t Dictionary::find_short(CellList::Slice cells, std::span<Code> codes,
                                   std::size_t index) const {
  static_assert(sizeof(Key) <= CellList::padding);
  static constexpr std::array<std::uint64_t, 4> filler = {0, 0, ~0ULL, ~0ULL};
  const Code* const slots = slots_.data();
  const Key* const keys = keys_.data();
  const std::size_t last_slot = slots_.size() - 1;
  const unsigned shift = shift_;
  for (; index < codes.size(); ++index) {
    const std::string_view cell = cells[index];
    if (cell.size() > Longest) return index;
    const std::uint64_t first = word_at(cell.data(), 0) | word_at(&filler, 16 - cell.size());
    const std::uint64_t second =
        Longest < 8 ? ~0ULL : word_at(cell.data(), 8) | word_at(&filler, 24 - cell.size());
    Code code = vacant;
    for (std::size_t slot = hash_of(first, second) >> shift;; slot = (slot + 1) & last_slot) {
      code = slots[slot];
      if (code == vacant) return index;
      const bool is_same = keys[code][0] == first && (Longest < 8 || keys[code][1] == second);
      if (is_same) [[likely]]
        break;
    }
    codes[index] = code;
  }
  return index;
}

std::size_t Dictionary::find_letters(CellList::Slice cells, std::span<Code> codes) const {
  // 0 stands for none.
  std::array<std::uint8_t, 256> next_code{};
  for (Code code = 0; code < size(); ++code) {
    const std::string_view text = (*this)[code];
    if (text.size() == 1) next_code[static_cast<unsigned char>(text.front())] = code + 1;
  }
#pragma GCC unroll 4
  for (std::size_t index = 0; index < codes.size(); ++index) {
    const std::string_view cell = cells[index];
    if (cell.size() != 1) return index;
    const Code next = next_code[static_cast<unsigned char>(cell.front())];
    if (next == 0) return index;
    codes[index] = next - 1;
  }
  return codes.size();
}

}  // namespace aq
