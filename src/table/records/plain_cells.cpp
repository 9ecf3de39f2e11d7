#include "table/records/plain_cells.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <functional>
#include <string_view>

#include "aq/core/dispatch.hpp"
#include "aq/table/csv_writer.hpp"
#include "table/text/words.hpp"

// Vectors pass by reference: by value, their calling convention would depend on the target.

namespace aq {
namespace {

/// Signed, so that the bytes beyond ASCII count as lower than a space. A comparison gives 0 or -1.
using Narrow [[gnu::vector_size(16)]] = std::int8_t;
using Wide [[gnu::vector_size(32)]] = std::int8_t;
static_assert(sizeof(Wide) <= CellList::padding);

/// The last `n` of the first half start a mask for `n` characters.
constexpr std::array<std::int8_t, 2 * sizeof(Wide)> prefix_masks = [] {
  std::array<std::int8_t, 2 * sizeof(Wide)> masks{};
  std::fill_n(masks.begin(), sizeof(Wide), -1);
  return masks;
}();

/// What is seen in cells with commas between them.
template <class Characters>
class Glance {
 public:
  /// A comma comes before `text`.
  [[gnu::always_inline]] bool finds_plain(std::string_view text, std::size_t cells) {
    constexpr std::size_t stretch = 255 / stride * stride;  // Its commas can be counted in a byte.
    std::size_t commas = 0;
    for (std::size_t at = 0; at < text.size();) {
      commas_ = Characters{};
      for (const std::size_t end = std::min(text.size(), at + stretch); at < end; at += stride) {
        add(&text[at], std::min(stride, text.size() - at));
      }
      commas += folded(commas_, std::plus{}) * 0x0101'0101'0101'0101U >> 56U;
    }
    return commas == cells && folded(special_, std::bit_or{}) == 0 &&
           (folded(signs_, std::bit_or{}) == 0 || folded(references_, std::bit_or{}) == 0);
  }

 private:
  static constexpr std::size_t stride = sizeof(Characters);

  template <class Combine>
  [[gnu::always_inline]] static std::uint64_t folded(const Characters& bytes, Combine combine) {
    const auto words = std::bit_cast<std::array<std::uint64_t, stride / 8>>(bytes);
    std::uint64_t all = 0;
#pragma GCC unroll 4
    for (const std::uint64_t word : words) all = combine(all, word);
    return all;
  }

  [[gnu::always_inline]] void add(const char* text, std::size_t size) {
    Characters before;
    Characters c;
    Characters wanted;
    std::memcpy(&before, text - 1, stride);
    std::memcpy(&c, text, stride);
    std::memcpy(&wanted, &prefix_masks[sizeof(Wide) - size], stride);
    c = (c & wanted) | ('0' & ~wanted);

    const Characters starts = before == ',';
    const Characters ends = c == ',';
    commas_ -= ends;
    special_ |= ((c & ~0x1f) == 0) | (c == '"') | (c == ';') | (c == '|');
    special_ |= starts & ((c <= ' ') | (c == '\'') | (c == '=') | (c == '@'));
    special_ |= ends & (before <= ' ');
    signs_ |= starts & ((c == '-') | (c == '+'));
    const Characters letters = ((c | 0x20) >= 'a') & ((c | 0x20) <= 'z');
    const Characters in_word =
        (((before | 0x20) >= 'a') & ((before | 0x20) <= 'z')) | ((before >= '0') & (before <= '9'));
    references_ |= (c == '(') | (c == '!') | (letters & ~(in_word | starts));
  }

  /// In each byte, the count for that place.
  Characters commas_{};
  /// What needs quotes, may be trimmed, or starts a formula.
  Characters special_{};
  /// A sign starts a formula only in a cell that goes on to a call or a reference.
  Characters signs_{};
  Characters references_{};
};

AQ_AVX2 bool wide_glance(std::string_view text, std::size_t cells) {
  return Glance<Wide>().finds_plain(text, cells);
}

std::string_view with_commas(const CellList& cells, std::size_t first, std::size_t end) {
  const CellList::Slice slice = cells.slice(first, 1);
  return {slice.text + slice.starts[0], slice.text + slice.starts[end - first]};
}

}  // namespace

bool are_plain(const CellList& cells, std::size_t first, std::size_t end) {
  if (first == 0) return false;
  const std::string_view text = with_commas(cells, first, end);
  if (text.size() > sizeof(Narrow) && has_avx2()) return wide_glance(text, end - first);
  return Glance<Narrow>().finds_plain(text, end - first);
}

void append_cells(std::string& out, const CellList& cells, std::size_t first, std::size_t end) {
  constexpr std::size_t few = 3;  // No dearer to write than to glance at in halves.
  if (end - first > 1 && are_plain(cells, first, end)) {
    out += with_commas(cells, first, end);
  } else if (end - first > few) {
    const std::size_t middle = first + (end - first) / 2;
    append_cells(out, cells, first, middle);
    append_cells(out, cells, middle, end);
  } else {
    for (std::size_t cell = first; cell < end; ++cell) {
      append_csv_cell(out, cell_text(cells[cell]));
      out += ',';
    }
  }
}

}  // namespace aq
