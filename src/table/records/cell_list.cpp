#include "table/records/cell_list.hpp"

#include <array>
#include <bit>
#include <cstring>
#include <span>

// No branch in the splitting loops depends on the text: they write at every step, and advance only
// past the end of a cell.

namespace aq {
namespace {

static_assert(std::endian::native == std::endian::little);

using Bytes [[gnu::vector_size(8)]] = std::uint8_t;

/// Bit i tells whether byte i of the eight at `text` is `wanted`.
unsigned bytes_equal_to(const char* text, char wanted) {
  Bytes bytes;
  std::memcpy(&bytes, text, sizeof bytes);
  const auto equal = std::bit_cast<std::uint64_t>(bytes == static_cast<std::uint8_t>(wanted));
  return ((equal & 0x8040'2010'0804'0201U) * 0x0101'0101'0101'0101U) >> 56U;
}

/// For each set of bits: the places just after them, and how many they are.
struct Places {
  std::array<std::uint8_t, 8> after;
  std::uint8_t count;
};
constexpr std::array<Places, 256> places_by_bits = [] {
  std::array<Places, 256> table{};
  for (unsigned bits = 0; bits < table.size(); ++bits) {
    for (unsigned bit = 0; bit < 8; ++bit) {
      if (((bits >> bit) & 1U) != 0) table[bits].after[table[bits].count++] = bit + 1;
    }
  }
  return table;
}();

}  // namespace

inline void CellList::make_room(std::size_t bytes, std::size_t cells) {
  // A little at a time, so that pages are touched only when needed; capacity still doubles.
  constexpr std::size_t spare = 256;
  const std::size_t text_size = this->bytes() + bytes + padding;
  if (text_.size() < text_size) text_.resize(text_size + spare);
  if (starts_.size() <= size_ + cells) starts_.resize(size_ + cells + spare);
}

void CellList::add(std::string_view cell) {
  make_room(cell.size() + 1, 1);
  const std::size_t start = bytes();
  cell.copy(text_.data() + start, cell.size());
  text_[start + cell.size()] = ',';
  starts_[++size_] = start + cell.size() + 1;
}

void CellList::add_delimited(std::string_view line, char delimiter) {
  using Halves [[gnu::vector_size(16)]] = std::uint16_t;
  // No wider than every processor's registers, or the sum would pass through memory and stall.
  using Starts [[gnu::vector_size(16)]] = std::uint32_t;
  make_room(line.size(), line.size() + 8);
  std::uint32_t at = bytes();
  const std::uint32_t end = at + line.size();
  char* const stored = text_.data();
  std::memcpy(stored + at, line.data(), line.size());
  std::memset(stored + end, 0, 8);
  std::uint32_t* next = &starts_[size_ + 1];
  for (; at < end; at += 8) {
    const Places& places = places_by_bits[bytes_equal_to(stored + at, delimiter)];
    const Halves after = __builtin_convertvector(std::bit_cast<Bytes>(places.after), Halves);
    const std::array starts = {
        Starts(__builtin_shufflevector(after, Halves{}, 0, 8, 1, 9, 2, 10, 3, 11)) + at,
        Starts(__builtin_shufflevector(after, Halves{}, 4, 12, 5, 13, 6, 14, 7, 15)) + at};
    std::memcpy(next, starts.data(), sizeof starts);
    next += places.count;
  }
  *next = end;
  stored[end - 1] = ',';
  if (delimiter != ',') {
    for (const std::uint32_t start : std::span(&starts_[size_ + 1], next)) stored[start - 1] = ',';
  }
  size_ = next - starts_.data();
}

bool CellList::add_simply_quoted(std::string_view line, char delimiter) {
  const std::size_t first = size_;
  const std::uint32_t line_start = bytes();
  add_delimited(line, delimiter);
  char* const stored = text_.data();
  std::size_t quotes = 0;
  for (std::uint32_t at = line_start; at < bytes(); at += 8) {
    quotes += places_by_bits[bytes_equal_to(stored + at, '"')].count;
  }
  std::uint32_t from = line_start;
  for (std::size_t cell = first; cell < size_; ++cell) {
    std::string_view text(line.data() + (from - line_start), starts_[cell + 1] - from - 1);
    from = starts_[cell + 1];
    if (text.size() >= 2 && text.front() == '"' && text.back() == '"') {
      text = {text.data() + 1, text.size() - 2};
      quotes -= 2;
    }
    std::memcpy(stored + starts_[cell], text.data(), text.size());
    stored[starts_[cell] + text.size()] = ',';
    starts_[cell + 1] = starts_[cell] + text.size() + 1;
  }
  if (quotes > 0) size_ = first;
  return quotes == 0;
}

void CellList::add_words(std::string_view text) {
  make_room(text.size() + 1, text.size() / 2 + 2);
  char* const stored = text_.data();
  std::uint32_t at = bytes();
  std::uint32_t* next = &starts_[size_ + 1];
  unsigned was_in_word = 0;
  for (const char c : text) {
    const auto is_in_word = static_cast<unsigned>(static_cast<unsigned char>(c) > ' ');
    stored[at] = is_in_word != 0 ? c : ',';
    at += is_in_word | was_in_word;
    *next = at;
    next += was_in_word & ~is_in_word;
    was_in_word = is_in_word;
  }
  stored[at] = ',';
  *next = at + 1;
  size_ = next - starts_.data() - 1 + was_in_word;
}

}  // namespace aq
