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

/// A block's eight sums in one vector.
template <Norm norm>
AQ_AVX2 __m256i block_sums(__m256i low, __m256i high) {
  if constexpr (norm == Norm::euclidean) return _mm256_hadd_epi32(low, high);
  return _mm256_castps_si256(
      _mm256_shuffle_ps(_mm256_castsi256_ps(low), _mm256_castsi256_ps(high), 0x88));
}

/// Flags the sums that exceed their limits.
AQ_AVX2 __m256i too_far(__m256i sums, __m256i limit, const std::int32_t* limits,
                        std::size_t block) {
  if (limits != nullptr) {
    const auto* own = reinterpret_cast<const __m256i*>(limits + block * Points::block_size);
    limit = _mm256_max_epi32(limit, _mm256_loadu_si256(own));
  }
  return _mm256_cmpgt_epi32(sums, limit);
}

AQ_AVX2 bool all_set(__m256i flags) {
  return _mm256_movemask_ps(_mm256_castsi256_ps(flags)) == 0xff;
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
                              std::size_t blocks, const ScreenLimits& limits) {
  constexpr std::size_t stretch = 12;  // On wide tables a pair is given up part of the way.
  const std::size_t words = width == 0 ? probe.size() : width;
  const __m256i limit = _mm256_set1_epi32(limits.probe);
  unsigned close = 0;
  for (std::size_t block = 0; block < blocks; block += 2) {
    const auto* pair =
        reinterpret_cast<const __m256i*>(packed + block * Points::block_size * words);
    __m256i sums[4] = {};
    __m256i first{};
    __m256i second{};
    bool is_close = true;
    for (std::size_t word = 0; word < words && is_close; word += stretch) {
      add_words<norm, gaps>(sums, probe.data(), pair, word, std::min(words, word + stretch));
      first = too_far(block_sums<norm>(sums[0], sums[1]), limit, limits.points, block);
      second = too_far(block_sums<norm>(sums[2], sums[3]), limit, limits.points, block + 1);
      is_close = !all_set(_mm256_and_si256(first, second));
    }
    if (is_close) close |= ((all_set(first) ? 0U : 1U) | (all_set(second) ? 0U : 2U)) << block;
  }
  return close;
}

template <Norm norm, bool gaps>
unsigned screen_by_width(std::span<const std::uint64_t> probe, const std::uint64_t* packed,
                         std::size_t blocks, const ScreenLimits& limits) {
  static constexpr std::array kernels = {screen_pairs<norm, gaps, 0>, screen_pairs<norm, gaps, 1>,
                                         screen_pairs<norm, gaps, 2>, screen_pairs<norm, gaps, 3>,
                                         screen_pairs<norm, gaps, 4>, screen_pairs<norm, gaps, 5>,
                                         screen_pairs<norm, gaps, 6>};
  return kernels[probe.size() < kernels.size() ? probe.size() : 0](probe, packed, blocks, limits);
}

}  // namespace

unsigned screen_blocks(Norm norm, bool gaps, std::span<const std::uint64_t> probe,
                       const std::uint64_t* packed, std::size_t blocks,
                       const ScreenLimits& limits) {
  if (norm == Norm::manhattan) {
    if (gaps) return screen_by_width<Norm::manhattan, true>(probe, packed, blocks, limits);
    return screen_by_width<Norm::manhattan, false>(probe, packed, blocks, limits);
  }
  if (gaps) return screen_by_width<Norm::euclidean, true>(probe, packed, blocks, limits);
  return screen_by_width<Norm::euclidean, false>(probe, packed, blocks, limits);
}

}  // namespace aq

#else

namespace aq {

unsigned screen_blocks(Norm, bool, std::span<const std::uint64_t>, const std::uint64_t*,
                       std::size_t blocks, const ScreenLimits&) {
  return (1U << blocks) - 1;
}

}  // namespace aq

#endif
