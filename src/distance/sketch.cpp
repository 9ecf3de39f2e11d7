#include "distance/sketch.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace aq {
namespace {

constexpr std::size_t word_bytes = sizeof(std::uint64_t);

/// Squares are summed from seven bits, so that they cannot overflow.
int middle_byte(Norm norm) { return norm == Norm::manhattan ? 128 : 64; }

#ifdef __x86_64__
bool can_screen() { return __builtin_cpu_supports("avx2"); }

/// Adds one word of four points to their sums. Each point has two lanes: absolute differences use
/// the first, squared ones both.
template <Norm norm>
__attribute__((target("avx2"))) void add_word(__m256i& sums, __m256i probe, __m256i points) {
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
__attribute__((target("avx2"))) unsigned any_below(__m256i low, __m256i high, __m256i beyond) {
  const __m256i least =
      norm == Norm::manhattan ? _mm256_min_epi32(low, high) : _mm256_hadd_epi32(low, high);
  const int below = _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpgt_epi32(beyond, least)));
  return (norm == Norm::manhattan ? below & 0x55 : below) != 0 ? 1 : 0;
}

template <Norm norm>
__attribute__((target("avx2"))) unsigned screen_pairs(const std::uint64_t* probe, std::size_t words,
                                                      const std::uint64_t* packed,
                                                      std::size_t blocks, std::int32_t limit) {
  constexpr std::size_t stretch = 12;  // On wide tables a pair is given up part of the way.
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
        for (__m256i& sum : sums) add_word<norm>(sum, bytes, _mm256_loadu_si256(next++));
      }
      pair = any_below<norm>(sums[0], sums[1], beyond) | any_below<norm>(sums[2], sums[3], beyond)
                                                             << 1U;
    } while (word < words && pair != 0);
    close |= pair << block;
  }
  return close;
}
#else
bool can_screen() { return false; }

template <Norm>
unsigned screen_pairs(const std::uint64_t*, std::size_t, const std::uint64_t*, std::size_t blocks,
                      std::int32_t) {
  return (1U << blocks) - 1;
}
#endif

bool is_complete(const Points& points, std::size_t axis) {
  const auto is_missing = [](float x) { return std::isnan(x); };
  for (std::size_t block = 0; block < points.block_count(); ++block) {
    const float* first = points.origin(block * Points::block_size) + axis * Points::block_size;
    if (points.has_gaps(block) && std::any_of(first, first + Points::block_size, is_missing)) {
      return false;
    }
  }
  return true;
}

/// The ends of a sample without its outliers, which clamping serves better than coarse steps.
std::pair<float, float> bulk(const Points& points, std::size_t axis) {
  constexpr std::size_t size = 128;
  std::vector<float> sample(size);
  for (std::size_t i = 0; i < size; ++i) sample[i] = points.at(i * points.size() / size, axis);
  std::ranges::nth_element(sample, sample.begin() + 1);
  const float low = sample[1];
  std::ranges::nth_element(sample, sample.end() - 2);
  return {low, sample[size - 2]};
}

/// The commonest values get corners of their own; rare ones share, which only lowers the bound.
std::pair<std::size_t, std::vector<std::uint8_t>> deal_corners(const Points& points,
                                                               std::size_t axis,
                                                               std::size_t values) {
  constexpr std::size_t most_bytes = 4;
  std::vector<std::size_t> counts(values);
  constexpr std::size_t sample_size = 1000;
  for (std::size_t i = 0; i < sample_size; ++i) {
    const float value = points.at(i * points.size() / sample_size, axis);
    if (value >= 0) ++counts[static_cast<std::size_t>(value)];
  }
  RowList commonest = first_rows(values);
  std::ranges::sort(commonest, std::greater{}, [&](Row value) { return counts[value]; });
  std::size_t own = 0;
  for (std::size_t covered = 0; own < values && 20 * covered < 19 * sample_size; ++own) {
    covered += counts[commonest[own]];
  }
  const std::size_t bytes = std::clamp<std::size_t>((own + 1) / 2, 1, most_bytes);
  std::vector<std::uint8_t> corners(values);
  for (std::size_t rank = 0; rank < values; ++rank) corners[commonest[rank]] = rank % (2 * bytes);
  return {bytes, std::move(corners)};
}

}  // namespace

Sketch::Sketch(const Metric& metric, const Points& points) : norm_(metric.norm()) {
  if (!can_screen()) return;
  plan(metric, points);
  if (words_ == 0) return;
  std::vector<float> errors(points.size());
  packed_.resize(points.size() * words_);
  points.for_runs([&](std::size_t first, std::size_t end) {
    std::vector<std::uint64_t> words(words_);
    for (std::size_t i = first; i < end; ++i) {
      errors[i] = draw(points.origin(i), words.data());
      std::uint64_t* place = &packed_[i / pair_size * pair_size * words_ + i % pair_size];
      for (std::size_t w = 0; w < words_; ++w) place[w * pair_size] = words[w];
    }
  });
  worst_error_ = std::ranges::max(errors);
}

/// An attribute with missing cells is left out: the others' sum over the whole weight is still a
/// lower bound, though a weak one if they are few.
void Sketch::plan(const Metric& metric, const Points& points) {
  std::vector<std::pair<Metric::Term, float>> middles;
  float widest = 0;
  float sketched_weight = 0;
  for (const Metric::Term& term : metric.terms()) {
    if (!is_complete(points, term.axis)) continue;
    const auto [low, high] = term.nominal ? std::pair{0.0F, 1.0F} : bulk(points, term.axis);
    middles.emplace_back(term, (low + high) / 2);
    widest = std::max(widest, (high - low) * term.scale);
    sketched_weight += term.weight;
  }
  if (widest < 1e-20F || sketched_weight < metric.total_weight() / 2) return;

  const float per_unit = static_cast<float>(2 * middle_byte(norm_) - 2) / widest;
  std::size_t bytes = 0;
  for (const auto& [term, middle] : middles) {
    if (term.nominal) {
      auto [count, corners] = deal_corners(points, term.axis, metric.value_count(term.axis));
      const int arm = static_cast<int>(term.scale * per_unit / 2);
      crosses_.push_back({term.axis, count, arm, std::move(corners)});
      bytes += count;
    } else {
      // A whole offset puts the median, which sparse columns are full of, exactly on a byte.
      const float gain = term.scale * per_unit;
      if (std::abs(middle * gain) > 1000) continue;  // Too far out to be rounded reliably.
      rulers_.push_back({term.axis, gain, middle_byte(norm_) - std::round(middle * gain)});
      ++bytes;
    }
  }
  words_ = (bytes + word_bytes - 1) / word_bytes;
  const float rounding = 1e-5F + 2e-7F * static_cast<float>(metric.terms().size());
  const float whole = metric.total_weight();
  steps_ = per_unit * (norm_ == Norm::manhattan ? whole : std::sqrt(whole)) * (1 + rounding);
}

float Sketch::draw(const float* point, std::uint64_t* words) const {
  const bool squared = norm_ == Norm::euclidean;
  const int middle = middle_byte(norm_);
  const auto top = static_cast<float>(2 * middle - 1);
  auto* byte = reinterpret_cast<std::uint8_t*>(words);
  bool lacking = false;
  float error = 0;
  for (const Ruler& ruler : rulers_) {
    const float x = point[ruler.axis * Points::block_size] * ruler.gain + ruler.offset;
    const float clamped = std::min(top, std::max(0.0F, x));
    const auto rounded = static_cast<std::uint8_t>(std::lrint(clamped));
    // The thousandth covers this arithmetic's own rounding.
    const float off = std::abs(clamped - static_cast<float>(rounded)) + 1e-3F;
    error += squared ? off * off : off;
    lacking |= std::isnan(x);
    *byte++ = rounded;
  }
  for (const Cross& cross : crosses_) {
    const float value = point[cross.axis * Points::block_size];
    std::fill_n(byte, cross.bytes, middle);
    if (value >= 0) {
      const std::uint8_t corner = cross.corners[static_cast<std::size_t>(value)];
      byte[corner / 2] = middle + (corner % 2 * 2 - 1) * cross.arm;
    }
    lacking |= std::isnan(value);
    byte += cross.bytes;
  }
  if (lacking) return std::numeric_limits<float>::infinity();
  return squared ? std::sqrt(error) : error;
}

Sketch::Probes Sketch::probes(const Points& queries) const {
  if (words_ == 0) return {};
  Probes probes{std::vector<std::uint64_t>(queries.size() * words_),
                std::vector<float>(queries.size())};
  for (std::size_t i = 0; i < queries.size(); ++i) {
    probes.errors[i] = draw(queries.origin(i), &probes.words[i * words_]);
  }
  return probes;
}

unsigned Sketch::screen(const Probes& probes, std::size_t query, float radius,
                        std::size_t first_block, std::size_t count) const {
  const unsigned every_block = (1U << count) - 1;
  if (words_ == 0) return every_block;
  const float reach = radius * steps_ + probes.errors[query] + worst_error_;
  const float limit = norm_ == Norm::manhattan ? reach : reach * reach;
  if (limit > 1e9F) return every_block;
  const auto screen =
      norm_ == Norm::manhattan ? screen_pairs<Norm::manhattan> : screen_pairs<Norm::euclidean>;
  return screen(&probes.words[query * words_], words_,
                &packed_[first_block * Points::block_size * words_], count,
                static_cast<std::int32_t>(limit));
}

}  // namespace aq
