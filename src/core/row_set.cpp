#include "aq/core/row_set.hpp"

#include <algorithm>
#include <array>

#include "aq/core/dispatch.hpp"

namespace aq {
namespace {

using Chunk = SparseRows::Chunk;

struct Filled {
  std::size_t chunks = 0;
  std::size_t rows = 0;

  /// Writes an empty word too, to be overwritten by the next: cheaper than a branch.
  void append(Chunk* out, Word bits, std::size_t index) {
    out[chunks] = {bits, index};
    chunks += bits != 0 ? 1 : 0;
    rows += std::popcount(bits);
  }
};

AQ_COUNTS_BITS std::size_t count_words(std::span<const Word> words) {
  std::size_t count = 0;
  for (const Word word : words) count += std::popcount(word);
  return count;
}

AQ_COUNTS_BITS std::size_t count_common_words(std::span<const Word> a, const Word* b) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < a.size(); ++i) count += std::popcount(a[i] & b[i]);
  return count;
}

AQ_COUNTS_BITS std::size_t count_chunks(std::span<const Chunk> chunks) {
  std::size_t count = 0;
  for (const Chunk& chunk : chunks) count += std::popcount(chunk.bits);
  return count;
}

AQ_DISPATCHED void keep_words(std::span<Word> own, const Word* words, Word flip) {
  for (std::size_t i = 0; i < own.size(); ++i) own[i] &= words[i] ^ flip;
}

AQ_COUNTS_BITS Filled intersect_words(std::span<const Word> a, const Word* b, Chunk* out) {
  Filled filled;
  for (std::size_t i = 0; i < a.size(); ++i) filled.append(out, a[i] & b[i], i);
  return filled;
}

AQ_COUNTS_BITS Filled intersect_chunks(std::span<const Chunk> chunks, const Word* words, Word flip,
                                       Chunk* out) {
  Filled filled;
  for (const Chunk chunk : chunks) {
    filled.append(out, chunk.bits & (words[chunk.index] ^ flip), chunk.index);
  }
  return filled;
}

AQ_COUNTS_BITS std::size_t count_one(std::span<const Chunk> chunks, const Word* words) {
  std::size_t count = 0;
  for (const Chunk chunk : chunks) count += std::popcount(chunk.bits & words[chunk.index]);
  return count;
}

/// Four bitsets share each load of a chunk.
AQ_COUNTS_BITS void count_each(std::span<const Chunk> chunks, std::span<const Word* const> bitsets,
                               std::uint32_t* counts) {
  std::size_t next = 0;
  for (; next + 4 <= bitsets.size(); next += 4) {
    const std::array<const Word*, 4> four = {bitsets[next], bitsets[next + 1], bitsets[next + 2],
                                             bitsets[next + 3]};
    std::array<std::uint32_t, 4> sums{};
    for (const Chunk chunk : chunks) {
      sums[0] += std::popcount(chunk.bits & four[0][chunk.index]);
      sums[1] += std::popcount(chunk.bits & four[1][chunk.index]);
      sums[2] += std::popcount(chunk.bits & four[2][chunk.index]);
      sums[3] += std::popcount(chunk.bits & four[3][chunk.index]);
    }
    std::copy_n(sums.begin(), 4, counts + next);
  }
  for (; next < bitsets.size(); ++next) counts[next] = count_one(chunks, bitsets[next]);
}

}  // namespace

RowSet::RowSet(std::size_t rows, Row first, Row last) : RowSet(rows) {
  if (first >= last) return;
  std::fill(words_.begin() + first / word_bits, words_.begin() + words_for(last), ~Word{0});
  words_[first / word_bits] &= ~(bit_of(first) - 1);
  if (last % word_bits != 0) words_[last / word_bits] &= bit_of(last) - 1;
}

std::size_t RowSet::count() const { return count_words(words_); }

std::size_t RowSet::count_common(const RowSet& other) const {
  return count_common_words(words_, other.words_.data());
}

void RowSet::keep(const Word* words, Word flip) { keep_words(words_, words, flip); }

RowSet& RowSet::operator&=(const RowSet& other) {
  keep(other.words_.data(), 0);
  return *this;
}

RowSet& RowSet::operator-=(const RowSet& other) {
  keep(other.words_.data(), ~Word{0});
  return *this;
}

void SparseRows::append(const SparseRows& later) {
  make_room(used_ + later.used_);
  std::ranges::copy(later.chunks(), chunks_.begin() + used_);
  used_ += later.used_;
  count_ += later.count_;
}

void SparseRows::assign_common(const RowSet& a, const RowSet& b) {
  make_room(a.words().size());
  const Filled filled = intersect_words(a.words(), b.words().data(), chunks_.data());
  used_ = filled.chunks;
  count_ = filled.rows;
}

void SparseRows::assign_common(const SparseRows& source, const Word* words, Word flip) {
  make_room(source.used_);
  const Filled filled = intersect_chunks(source.chunks(), words, flip, chunks_.data());
  used_ = filled.chunks;
  count_ = filled.rows;
}

void SparseRows::assign_sample(const SparseRows& source, std::size_t words) {
  make_room(words);
  used_ = std::min(words, source.used_);
  const std::size_t step = (source.used_ << 16U) / std::max<std::size_t>(used_, 1);
  for (std::size_t i = 0; i < used_; ++i) chunks_[i] = source.chunks_[(i * step) >> 16U];
  recount();
}

void SparseRows::recount() { count_ = count_chunks(chunks()); }

bool SparseRows::contains(Row row) const {
  if (used_ == 0) return false;
  // A binary search without branches.
  const Chunk* first = chunks_.data();
  for (std::size_t length = used_; length > 1; length -= length / 2) {
    first += first[length / 2 - 1].index < row / word_bits ? length / 2 : 0;
  }
  return first->index == row / word_bits && (first->bits & bit_of(row)) != 0;
}

Row SparseRows::draw(Random& random) const {
  const Chunk& chunk = chunks_[random.below(used_)];
  const std::size_t from = random.below(word_bits);
  const auto ahead = std::countr_zero(std::rotr(chunk.bits, static_cast<int>(from)));
  return static_cast<Row>(chunk.index * word_bits + (from + ahead) % word_bits);
}

std::size_t SparseRows::count_common(const RowSet& other) const {
  return count_one(chunks(), other.words().data());
}

void SparseRows::count_common(std::span<const Word* const> bitsets, std::uint32_t* counts) const {
  count_each(chunks(), bitsets, counts);
}

void SparseRows::add_to(RowSet& rows) const {
  for (const Chunk& chunk : chunks()) rows.words()[chunk.index] |= chunk.bits;
}

void SparseRows::remove_from(RowSet& rows) const {
  for (const Chunk& chunk : chunks()) rows.words()[chunk.index] &= ~chunk.bits;
}

void SparseRows::shrink_to_fit() {
  if (chunks_.size() < used_ + 16) return;
  chunks_.resize(used_);
  chunks_.shrink_to_fit();
}

}  // namespace aq
