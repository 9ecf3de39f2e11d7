#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "aq/core/parallel.hpp"
#include "aq/core/row_set.hpp"
#include "induce/cases/training_set.hpp"

// Eight cases at a time. Sums run by lane, so every processor adds in the same order.

namespace aq::weighted::lanes {

inline constexpr std::size_t width = 8;
inline constexpr std::size_t in_word = word_bits / width;

using Floats [[gnu::vector_size(32)]] = float;
using Ints [[gnu::vector_size(32)]] = std::int32_t;
using Unsigneds [[gnu::vector_size(32)]] = std::uint32_t;
/// The same where they lie in an array of scalars.
using StoredFloats [[gnu::vector_size(32), gnu::may_alias, gnu::aligned(4)]] = float;
using StoredInts [[gnu::vector_size(32), gnu::may_alias, gnu::aligned(4)]] = std::int32_t;

inline constexpr Ints numbers = {0, 1, 2, 3, 4, 5, 6, 7};
inline constexpr Ints bits = {1, 2, 4, 8, 16, 32, 64, 128};

inline const StoredFloats* of(const float* values) {
  return reinterpret_cast<const StoredFloats*>(values);
}
inline StoredFloats* of(float* values) { return reinterpret_cast<StoredFloats*>(values); }

/// The eight bits of a word that go with one group of lanes.
inline std::int32_t byte_of(Word word, std::size_t group) {
  return static_cast<std::int32_t>((word >> (width * group)) & 0xffU);
}

[[gnu::always_inline]] inline double sum(const Floats& x) {
  return ((x[0] + x[4]) + (x[2] + x[6])) + ((x[1] + x[5]) + (x[3] + x[7]));
}

/// Adds up `part(first, count)` for each run of `words`, in order.
template <class Part>
auto sum_of_runs(std::size_t words, const Part& part) {
  if (words <= 4 * words_a_run) return part(std::size_t{0}, words);
  std::vector<decltype(part(words, words))> parts((words + words_a_run - 1) / words_a_run);
  parallel_pass(words, words_a_run, [&](std::size_t first, std::size_t last) {
    parts[first / words_a_run] = part(first, last - first);
  });
  for (std::size_t i = 1; i < parts.size(); ++i) parts[0] += parts[i];
  return parts[0];
}

}  // namespace aq::weighted::lanes
