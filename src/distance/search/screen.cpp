#include "distance/search/screen.hpp"

#include <algorithm>

#ifdef __x86_64__
#include <immintrin.h>

#define AQ_AVX2 __attribute__((target("avx2")))

namespace aq {
namespace {

/// Adds one word of four points to their sums. Each point has two lanes: absolute differences use
/// the first, squared ones both.
template <Norm norm, bool gaps>
AQ_AVX2 void add_word(__m256i& sums, __m256i probe, __m256i points) {
  if constexpr (gaps) {
    const __m256i missing = _mm256_set1_epi8(missing_byte);
    const __m256i probe_lacks = _mm256_cmpeq_epi8(probe, missing);
    probe = _mm256_andnot_si256(_mm256_cmpeq_epi8(points, missing), probe);
    points = _mm256_andnot_si256(probe_lacks, points);
  }
  if constexpr (norm == Norm::manhattan) {
    sums = _mm256_add_epi32(sums, _mm256_sad_epu8(probe, points));
  } else {
    const __m256i apart = _mm256_abs_epi8(_mm256_sub_epi8(probe, points));
    const __m256i squares = _mm256_maddubs_epi16(apart, apart);
    sums = _mm256_add_epi32(sums, _mm256_madd_epi16(squares, _mm256_set1_epi16(1)));
  }
}

/// 1 if any of a block's eight sums is below `beyond`.
template <Norm norm>
AQ_AVX2 unsigned any_below(__m256i low, __m256i high, __m256i beyond) {
  const __m256i least =
      norm == Norm::manhattan ? _mm256_min_epi32(low, high) : _mm256_hadd_epi32(low, high);
  const int below = _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpgt_epi32(beyond, least)));
  return (norm == Norm::manhattan ? below & 0x55 : below) != 0 ? 1 : 0;
}

template <Norm norm, bool gaps>
AQ_AVX2 unsigned screen_pairs(std::span<const std::uint64_t> probe, const std::uint64_t* packed,
                              std::size_t blocks, std::int32_t limit) {
  constexpr std::size_t stretch = 12;  // On wide tables a pair is given up part of the way.
  const std::size_t words = probe.size();
  const __m256i beyond = _mm256_set1_epi32(limit + 1);
  unsigned close = 0;
  for (std::size_t block = 0; block < blocks; block += 2) {
    const auto* next =
        reinterpret_cast<const __m256i*>(packed + block * Points::block_size * words);
    __m256i sums[4] = {};
    unsigned pair = 0;
    std::size_t word = 0;
    do {
      for (const std::size_t end = std::min(words, word + stretch); word < end; ++word) {
        const __m256i bytes = _mm256_set1_epi64x(static_cast<long long>(probe[word]));
#pragma GCC unroll 4
        for (__m256i& sum : sums) add_word<norm, gaps>(sum, bytes, _mm256_loadu_si256(next++));
      }
      pair = any_below<norm>(sums[0], sums[1], beyond);
      pair |= any_below<norm>(sums[2], sums[3], beyond) << 1U;
    } while (word < words && pair != 0);
    close |= pair << block;
  }
  return close;
}

}  // namespace

bool can_screen() { return __builtin_cpu_supports("avx2"); }

unsigned screen_blocks(Norm norm, bool gaps, std::span<const std::uint64_t> probe,
                       const std::uint64_t* packed, std::size_t blocks, std::int32_t limit) {
  if (norm == Norm::manhattan) {
    if (gaps) return screen_pairs<Norm::manhattan, true>(probe, packed, blocks, limit);
    return screen_pairs<Norm::manhattan, false>(probe, packed, blocks, limit);
  }
  if (gaps) return screen_pairs<Norm::euclidean, true>(probe, packed, blocks, limit);
  return screen_pairs<Norm::euclidean, false>(probe, packed, blocks, limit);
}

}  // namespace aq

#else

namespace aq {

bool can_screen() { return false; }

unsigned screen_blocks(Norm, bool, std::span<const std::uint64_t>, const std::uint64_t*,
                       std::size_t blocks, std::int32_t) {
  return (1U << blocks) - 1;
}

}  // namespace aq

#endif
