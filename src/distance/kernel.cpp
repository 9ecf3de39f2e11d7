#include "distance/kernel.hpp"

#include <cmath>
#include <cstring>

#include "aq/core/dispatch.hpp"

// Vectors pass by reference: by value, their calling convention would depend on the target.

namespace aq {
namespace {

constexpr std::size_t lanes = Points::block_size;
using Floats = float __attribute__((vector_size(lanes * sizeof(float))));
using Bits = std::int32_t __attribute__((vector_size(lanes * sizeof(float))));
constexpr std::int32_t all_but_sign = 0x7fff'ffff;

template <Norm norm>
[[gnu::always_inline]] inline void weigh(Floats& difference, float scale) {
  difference *= scale;
  if constexpr (norm == Norm::euclidean) {
    difference *= difference;
  } else {
    difference = Floats(Bits(difference) & all_but_sign);
  }
}

[[gnu::always_inline]] inline void add_where(Floats& sum, const Bits& mask, float amount) {
  sum += Floats(mask & Bits(amount - Floats{}));
}

template <Norm norm>
[[gnu::always_inline]] inline void take_mean(Floats& sum, const Floats& weight) {
  sum /= weight;
  if constexpr (norm == Norm::euclidean) {
    float roots[lanes];
    std::memcpy(roots, &sum, sizeof sum);
    for (float& root : roots) root = std::sqrt(root);
    std::memcpy(&sum, roots, sizeof sum);
  }
}

/// One point against `width` consecutive blocks, whose sums hide each other's latency.
template <Norm norm, bool gaps, std::size_t width>
[[gnu::always_inline]] inline void measure_tile(const Metric& metric, const float* point,
                                                const float* blocks, std::size_t stride,
                                                float* out) {
  Floats sums[width] = {};
  Floats known_weights[width] = {};
  Floats other;
  for (const Metric::Term& term : metric.terms().first(metric.numeric_terms())) {
    const std::size_t at = term.axis * lanes;
#pragma GCC unroll 4
    for (std::size_t b = 0; b < width; ++b) {
      std::memcpy(&other, blocks + b * stride + at, sizeof other);
      Floats part = point[at] - other;
      weigh<norm>(part, term.scale);
      if constexpr (gaps) {
        const Bits known = part >= 0;
        part = Floats(Bits(part) & known);
        add_where(known_weights[b], known, term.weight);
      }
      sums[b] += part;
    }
  }
  for (const Metric::Term& term : metric.terms().subspan(metric.numeric_terms())) {
    const std::size_t at = term.axis * lanes;
#pragma GCC unroll 4
    for (std::size_t b = 0; b < width; ++b) {
      std::memcpy(&other, blocks + b * stride + at, sizeof other);
      if constexpr (gaps) {
        const auto apart = Floats(Bits(point[at] - other) & all_but_sign);
        add_where(sums[b], apart > 0, term.weight);
        add_where(known_weights[b], apart >= 0, term.weight);
      } else {
        add_where(sums[b], other != point[at], term.weight);
      }
    }
  }
#pragma GCC unroll 4
  for (std::size_t b = 0; b < width; ++b) {
    if constexpr (gaps) {
      const Bits strangers = known_weights[b] == 0;
      add_where(sums[b], strangers, 1);
      add_where(known_weights[b], strangers, 1);
    } else {
      known_weights[b] += metric.total_weight();
    }
    take_mean<norm>(sums[b], known_weights[b]);
    std::memcpy(out + b * lanes, &sums[b], sizeof(Floats));
  }
}

template <Norm norm, bool gaps>
[[gnu::always_inline]] inline void measure_run(const Metric& metric, const float* point,
                                               const float* blocks, std::size_t stride,
                                               std::size_t count, float* out) {
  constexpr std::size_t width = 4;
  std::size_t b = 0;
  for (; b + width <= count; b += width) {
    measure_tile<norm, gaps, width>(metric, point, blocks + b * stride, stride, out + b * lanes);
  }
  for (; b < count; ++b) {
    measure_tile<norm, gaps, 1>(metric, point, blocks + b * stride, stride, out + b * lanes);
  }
}

AQ_DISPATCHED void measure(const Metric& metric, const float* point, const float* blocks,
                           std::size_t stride, std::size_t count, bool gaps, float* out) {
  if (metric.norm() == Norm::manhattan) {
    if (gaps) return measure_run<Norm::manhattan, true>(metric, point, blocks, stride, count, out);
    return measure_run<Norm::manhattan, false>(metric, point, blocks, stride, count, out);
  }
  if (gaps) return measure_run<Norm::euclidean, true>(metric, point, blocks, stride, count, out);
  measure_run<Norm::euclidean, false>(metric, point, blocks, stride, count, out);
}

/// Term by term this is at most the distance to any point of the box, and it is summed in the same
/// order, so rounding cannot lift it above that distance.
template <Norm norm>
[[gnu::always_inline]] inline unsigned reach(const Metric& metric, const float* block,
                                             const float* radii, const Box& box) {
  const Floats zero = {};
  Floats sum = {};
  Floats x;
  for (const auto& [term, low, high] : box.numeric) {
    std::memcpy(&x, block + term.axis * lanes, sizeof x);
    const Floats below = low - x;
    const Floats above = x - high;
    Floats outside = below > above ? below : above;
    outside = outside > zero ? outside : zero;
    outside *= term.scale;
    if constexpr (norm == Norm::euclidean) outside *= outside;
    sum += outside;
  }
  for (const auto& [term, low, high] : box.nominal) {
    std::memcpy(&x, block + term.axis * lanes, sizeof x);
    add_where(sum, (x < low) | (x > high), term.weight);
  }
  take_mean<norm>(sum, metric.total_weight() - Floats{});
  std::memcpy(&x, radii, sizeof x);
  const Bits flags = ~(sum > x) & Bits{1, 2, 4, 8, 16, 32, 64, 128};
  std::int32_t each[lanes];
  std::memcpy(each, &flags, sizeof flags);
  unsigned mask = 0;
  for (const std::int32_t flag : each) mask |= flag;
  return mask;
}

AQ_DISPATCHED unsigned reach_box(const Metric& metric, const float* block, const float* radii,
                                 const Box& box) {
  return metric.norm() == Norm::manhattan ? reach<Norm::manhattan>(metric, block, radii, box)
                                          : reach<Norm::euclidean>(metric, block, radii, box);
}

AQ_DISPATCHED void lower(const float* distances, std::int32_t owner, std::size_t count,
                         float* least, std::uint32_t* owners) {
  for (std::size_t i = 0; i < count; i += lanes) {
    Floats offered;
    Floats held;
    Bits holders;
    std::memcpy(&offered, distances + i, sizeof offered);
    std::memcpy(&held, least + i, sizeof held);
    std::memcpy(&holders, owners + i, sizeof holders);
    const Bits nearer = offered < held;
    held = nearer ? offered : held;
    holders = nearer ? owner - Bits{} : holders;
    std::memcpy(least + i, &held, sizeof held);
    std::memcpy(owners + i, &holders, sizeof holders);
  }
}

}  // namespace

void measure_blocks(const Metric& metric, const Points& from, std::size_t point, const Points& to,
                    std::size_t first_block, std::size_t count, float* out) {
  bool gaps = metric.terms().empty() || from.has_gaps(point / lanes);
  for (std::size_t b = 0; b < count && !gaps; ++b) gaps = to.has_gaps(first_block + b);
  measure(metric, from.origin(point), to.origin(first_block * lanes), to.dimensions() * lanes,
          count, gaps, out);
}

unsigned may_reach_box(const Metric& metric, const Points& from, std::size_t block,
                       const float* radii, const Box& box) {
  return reach_box(metric, from.origin(block * lanes), radii, box);
}

void keep_nearer(const float* distances, std::uint32_t owner, std::size_t blocks, float* least,
                 std::uint32_t* owners) {
  lower(distances, static_cast<std::int32_t>(owner), blocks * lanes, least, owners);
}

}  // namespace aq
