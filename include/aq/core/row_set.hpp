#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "aq/core/random.hpp"
#include "aq/core/rows.hpp"

namespace aq {

using Word = std::uint64_t;
inline constexpr Row word_bits = 64;

inline std::size_t words_for(std::size_t rows) { return (rows + word_bits - 1) / word_bits; }
inline Word bit_of(Row row) { return Word{1} << (row % word_bits); }

/// Calls `visit` with the row of each bit that is set in the word at `index`.
template <class Visit>
void for_each_bit(Word bits, std::size_t index, Visit&& visit) {
  for (; bits != 0; bits &= bits - 1) {
    visit(static_cast<Row>(index * word_bits + std::countr_zero(bits)));
  }
}

/// A subset of a fixed number of rows, a bit each. Operands must have the same number of rows.
class RowSet {
 public:
  RowSet() = default;
  explicit RowSet(std::size_t rows) : words_(words_for(rows)) {}
  /// The rows from `first` up to, but without, `last`.
  RowSet(std::size_t rows, Row first, Row last);

  bool contains(Row row) const { return (words_[row / word_bits] & bit_of(row)) != 0; }
  void insert(Row row) { words_[row / word_bits] |= bit_of(row); }
  void erase(Row row) { words_[row / word_bits] &= ~bit_of(row); }
  std::size_t count() const;
  std::size_t count_common(const RowSet& other) const;

  /// Keeps the rows whose bit in `words`, exclusive-or `flip`, is set.
  void keep(const Word* words, Word flip);
  RowSet& operator&=(const RowSet& other);
  RowSet& operator-=(const RowSet& other);
  friend RowSet operator&(RowSet a, const RowSet& b) { return std::move(a &= b); }
  friend RowSet operator-(RowSet a, const RowSet& b) { return std::move(a -= b); }
  bool operator==(const RowSet&) const = default;

  template <class Visit>
  void for_each(Visit&& visit) const {
    for (std::size_t i = 0; i < words_.size(); ++i) for_each_bit(words_[i], i, visit);
  }

  std::span<Word> words() { return words_; }
  std::span<const Word> words() const { return words_; }

 private:
  std::vector<Word> words_;
};

/// A set that keeps only its non-zero words, so that work on it shrinks as it does.
class SparseRows {
 public:
  struct Chunk {
    Word bits;
    std::size_t index;
  };

  SparseRows() = default;
  explicit SparseRows(const RowSet& rows) {
    assign_common(rows, rows);
    shrink_to_fit();
  }

  /// Words must come in ascending order. One that comes again with some of its rows counts those
  /// twice: that is how a set weighs its rows.
  void append(Word bits, std::size_t index) {
    if (bits == 0) return;
    if (used_ == chunks_.size()) chunks_.resize(2 * used_ + 16);
    chunks_[used_++] = {bits, index};
    count_ += std::popcount(bits);
  }
  void append(const SparseRows& later);
  void clear() { used_ = count_ = 0; }
  void assign_common(const RowSet& a, const RowSet& b);
  /// The rows of `source` whose bit in `words`, exclusive-or `flip`, is set. `source` may be *this.
  void assign_common(const SparseRows& source, const Word* words, Word flip);

  /// About `words` of the non-zero words of `source`, evenly spread.
  void assign_sample(const SparseRows& source, std::size_t words);

  /// Keeps only the rows that `rows` lacks.
  void subtract(const RowSet& rows) { assign_common(*this, rows.words().data(), ~Word{0}); }

  /// The rows of `source` that `keep(bits, index)` returns for each of its words.
  template <class Keep>
  void assign_filtered(const SparseRows& source, Keep&& keep) {
    const std::span<const Chunk> from = source.chunks();
    make_room(from.size());
    used_ = count_ = 0;
    for (const Chunk chunk : from) {
      const Word bits = keep(chunk.bits, chunk.index);
      if (bits != 0) chunks_[used_++] = {bits, chunk.index};
    }
    recount();
  }

  std::size_t count() const { return count_; }
  bool empty() const { return count_ == 0; }
  std::span<const Chunk> chunks() const { return {chunks_.data(), used_}; }
  bool contains(Row row) const;
  /// These need a set that is not empty. A draw is quick rather than uniform.
  Row front() const { return chunks_[0].index * word_bits + std::countr_zero(chunks_[0].bits); }
  Row draw(Random& random) const;

  std::size_t count_common(const RowSet& other) const;
  /// For each bitset, how many of these rows it has. Fastest when they come in fours.
  void count_common(std::span<const Word* const> bitsets, std::uint32_t* counts) const;

  void add_to(RowSet& rows) const;
  void remove_from(RowSet& rows) const;
  /// Frees the room that narrowing left unused, for a set that will be kept.
  void shrink_to_fit();

  template <class Visit>
  void for_each(Visit&& visit) const {
    for (const Chunk& chunk : chunks()) for_each_bit(chunk.bits, chunk.index, visit);
  }

 private:
  void make_room(std::size_t chunks) {
    if (chunks_.size() < chunks) chunks_.resize(chunks);
  }
  void recount();

  std::vector<Chunk> chunks_;
  std::size_t used_ = 0;
  std::size_t count_ = 0;
};

}  // namespace aq
