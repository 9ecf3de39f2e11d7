#include "table/records/plain_cells.hpp"

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <span>

namespace aq {
namespace {

/// Signed, so that the bytes beyond ASCII count as lower than a space. A comparison gives 0 or -1.
using Characters [[gnu::vector_size(16)]] = std::int8_t;
constexpr std::size_t stride = sizeof(Characters);

Characters characters_at(const char* text) {
  Characters characters;
  std::memcpy(&characters, text, stride);
  return characters;
}

bool any_set(Characters flags) {
  const auto halves = std::bit_cast<std::array<std::uint64_t, 2>>(flags);
  return (halves[0] | halves[1]) != 0;
}

std::size_t count_set(Characters flags) {
  const auto halves = std::bit_cast<std::array<std::uint64_t, 2>>(flags & 1);
  return (halves[0] + halves[1]) * 0x0101'0101'0101'0101U >> 56U;
}

Characters letters_among(Characters c) { return ((c | 0x20) >= 'a') & ((c | 0x20) <= 'z'); }

/// What is seen in cells with commas between them.
struct Glance {
  std::size_t commas = 0;
  /// What needs quotes, may be trimmed, or starts a formula.
  Characters special{};
  /// A sign starts a formula only in a cell that goes on to a call or a reference.
  Characters signs{};
  Characters references{};

  void add(Characters before, Characters c) {
    const Characters starts = before == ',';
    const Characters ends = c == ',';
    commas += count_set(ends);
    special |= ((c & ~0x1f) == 0) | (c == '"') | (c == ';') | (c == '|');
    special |= starts & ((c <= ' ') | (c == '\'') | (c == '=') | (c == '@'));
    special |= ends & (before <= ' ');
    signs |= starts & ((c == '-') | (c == '+'));
    const Characters in_word = letters_among(before) | ((before >= '0') & (before <= '9'));
    references |= (c == '(') | (c == '!') | (letters_among(c) & ~(in_word | starts));
  }

  bool is_plain() const { return !any_set(special) && !(any_set(signs) && any_set(references)); }
};

}  // namespace

bool append_plain_cells(std::string& out, const CellList& cells, std::size_t first,
                        std::size_t end) {
  const CellList::Slice slice = cells.slice(first, 1);
  const std::uint32_t origin = slice.starts[0];
  const std::size_t size = slice.starts[end - first] - origin;
  const std::size_t old_size = out.size();
  bool is_plain = false;
  out.resize_and_overwrite(old_size + size + stride, [&](char* buffer, std::size_t) {
    char* const text = buffer + old_size;
    std::memcpy(text, slice.text + origin, size);
    std::memset(text + size, '0', stride);
    for (const std::uint32_t next : std::span(slice.starts + 1, end - first)) {
      text[next - origin - 1] = ',';
    }
    Glance glance;
    std::array<char, stride> before_head{','};
    std::memcpy(&before_head[1], text, stride - 1);
    glance.add(characters_at(before_head.data()), characters_at(text));
    for (std::size_t at = stride; at < size; at += stride) {
      glance.add(characters_at(text + at - 1), characters_at(text + at));
    }
    is_plain = glance.commas == end - first && glance.is_plain();
    return old_size + (is_plain ? size : 0);
  });
  return is_plain;
}

}  // namespace aq
