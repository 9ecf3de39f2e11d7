#include "distance/search/screen.hpp"

#include <algorithm>
#include <array>

#include "aq/core/dispatch.hpp"

#ifdef __x86_64__
#include <immintrin.h>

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

/// A block's eight sums in one vector; or, in every other lane, the lesser of two.
template <Norm norm>
AQ_AVX2 __m256i least_sums(__m256i low, __m256i high) {
  return norm == Norm::manhattan ? _mm256_min_epi32(low, high) : _mm256_hadd_epi32(low, high);
}

/// Whether any of the least_sums of two blocks is below `beyond`.
template <Norm norm>
AQ_AVX2 bool any_below(__m256i one, __m256i other, __m256i beyond) {
  const __m256i below = _mm256_cmpgt_epi32(beyond, _mm256_min_epi32(one, other));
  return (_mm256_movemask_ps(_mm256_castsi256_ps(below)) &
          (norm == Norm::manhattan ? 0x55 : 0xff)) != 0;
}

/// Adds the words from `first` up to `end` of a pair of blocks to the sums of its 16 points.
template <Norm norm, bool gaps>
AQ_AVX2 [[gnu::always_inline]] inline void add_words(__m256i (&sums)[4], const std::uint64_t* probe,
                                                     const __m256i* pair, std::size_t first,
                                                     std::size_t end) {
#pragma GCC unroll 6
  for (std::size_t word = first; word < end; ++word) {
    const __m256i bytes = _mm256_set1_epi64x(static_cast<long long>(probe[word]));
#pragma GCC unroll 4
    for (std::size_t i = 0; i < 4; ++i) {
      add_word<norm, gaps>(sums[i], bytes, _mm256_loadu_si256(pair + 4 * word + i));
    }
  }
}

/// With a `width` other than 0 the probe has that many words, which then stay in registers.
template <Norm norm, bool gaps, std::size_t width>
AQ_AVX2 unsigned screen_pairs(std::span<const std::uint64_t> probe, const std::uint64_t* packed,
                              std::size_t blocks, std::int32_t limit) {
  constexpr std::size_t stretch = 12;  // On wide tables a pair is given up part of the way.
  const std::size_t words = width == 0 ? probe.size() : width;
  const __m256i beyond = _mm256_set1_epi32(limit + 1);
  unsigned close = 0;
  for (std::size_t block = 0; block < blocks; block += 2) {
    const auto* pair =
        reinterpret_cast<const __m256i*>(packed + block * Points::block_size * words);
    __m256i sums[4] = {};
    bool is_close = true;
    for (std::size_t word = 0; word < words && is_close; word += stretch) {
      add_words<norm, gaps>(sums, probe.data(), pair, word, std::min(words, word + stretch));
      is_close = any_below<norm>(least_sums<norm>(sums[0], sums[1]),
                                 least_sums<norm>(sums[2], sums[3]), beyond);
    }
    if (!is_close) continue;
    for (std::size_t half = 0; half < 2; ++half) {
      const __m256i least =
          half == 0 ? least_sums<norm>(sums[0], sums[1]) : least_sums<norm>(sums[2], sums[3]);
      close |= (any_below<norm>(least, least, beyond) ? 1U : 0U) << (block + half);
    }
  }
  return close;
}

template <Norm norm, bool gaps>
unsigned screen_by_width(std::span<const std::uint64_t> probe, const std::uint64_t* packed,
                         std::size_t blocks, std::int32_t limit) {
  static constexpr std::array kernels = {screen_pairs<norm, gaps, 0>, screen_pairs<norm, gaps, 1>,
                                         screen_pairs<norm, gaps, 2>, screen_pairs<norm, gaps, 3>,
                                         screen_pairs<norm, gaps, 4>, screen_pairs<norm, gaps, 5>,
                                         screen_pairs<norm, gaps, 6>};
  return kernels[probe.size() < kernels.size() ? probe.size() : 0](probe, packed, blocks, limit);
}

}  // namespace

unsigned screen_blocks(Norm norm, bool gaps, std::span<const std::uint64_t> probe,
                       const std::uint64_t* packed, std::size_t blocks, std::int32_t limit) {
  if (norm == Norm::manhattan) {
    if (gaps) return screen_by_width<Norm::manhattan, true>(probe, packed, blocks, limit);
    return screen_by_width<Norm::manhattan, false>(probe, packed, blocks, limit);
  }
  if (gaps) return screen_by_width<Norm::euclidean, true>(probe, packed, blocks, limit);
  return screen_by_width<Norm::euclidean, false>(probe, packed, blocks, limit);
}

}  // namespace aq

#else

namespace aq {

unsigned screen_blocks(Norm, bool, std::span<const std::uint64_t>, const std::uint64_t*,
                       std::size_t blocks, std::int32_t) {
  return (1U << blocks) - 1;
}

}  // namespace aq

#endif
