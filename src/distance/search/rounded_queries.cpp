#include "distance/search/rounded_queries.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "aq/core/dispatch.hpp"
#include "aq/core/parallel.hpp"
#include "aq/distance/neighbours.hpp"

namespace aq {
namespace {

using Shorts [[gnu::vector_size(32)]] = std::int16_t;
/// Sums wrap round on the way, but every whole distance fits.
using ShortSums [[gnu::vector_size(32)]] = std::uint16_t;
constexpr std::size_t short_lanes = sizeof(Shorts) / sizeof(std::int16_t);
/// A tile's sums hide each other's latency.
constexpr std::size_t tile_vectors = 4;
constexpr std::size_t tile_size = tile_vectors * short_lanes;
constexpr std::uint16_t in_doubt = 0xffff;
/// Rounding moves each term by up to 1, so with more of them it decides too little.
constexpr std::size_t most_rounded_terms = 1000;
/// The longest distance before rounding; the rest of 16 bits is for that.
constexpr float longest = 64'000;

/// What a tile is compared with.
struct Rivals {
  std::size_t count = 0;
  std::size_t numeric = 0;
  std::size_t terms = 0;
  /// By rival, then term.
  const std::int16_t* values = nullptr;
  /// Each rival's numbers, summed.
  const std::uint16_t* totals = nullptr;
  /// By term.
  const std::uint16_t* weights = nullptr;
  /// The lead that rounding may account for.
  std::uint16_t margin = 0;
};

[[gnu::always_inline]] inline void load(Shorts& x, const std::int16_t* tile, std::size_t term,
                                        std::size_t vector) {
  std::memcpy(&x, tile + term * tile_size + vector * short_lanes, sizeof x);
}

/// Writes each query's nearest rival, or `in_doubt`. As |a - b| is a + b - 2 min(a, b), a term
/// takes two instructions.
AQ_AVX2 void pick_rivals(const std::int16_t* tile, const Rivals& rivals, std::uint16_t* picks) {
  Shorts x;
  ShortSums totals[tile_vectors] = {};
  for (std::size_t t = 0; t < rivals.numeric; ++t) {
#pragma GCC unroll 4
    for (std::size_t v = 0; v < tile_vectors; ++v) {
      load(x, tile, t, v);
      totals[v] += ShortSums(x);
    }
  }
  ShortSums best[tile_vectors];
  ShortSums second[tile_vectors];
  ShortSums owners[tile_vectors] = {};
  for (std::size_t v = 0; v < tile_vectors; ++v) best[v] = second[v] = ~ShortSums{};

  for (std::size_t rival = 0; rival < rivals.count; ++rival) {
    const std::int16_t* const values = rivals.values + rival * rivals.terms;
    ShortSums sums[tile_vectors] = {};
#pragma GCC unroll 2
    for (std::size_t t = 0; t < rivals.numeric; ++t) {
      const Shorts y = Shorts{} + values[t];
#pragma GCC unroll 4
      for (std::size_t v = 0; v < tile_vectors; ++v) {
        load(x, tile, t, v);
        sums[v] += ShortSums(x < y ? x : y);
      }
    }
#pragma GCC unroll 4
    for (std::size_t v = 0; v < tile_vectors; ++v) {
      sums[v] = totals[v] + rivals.totals[rival] - sums[v] - sums[v];
    }
    for (std::size_t t = rivals.numeric; t < rivals.terms; ++t) {
#pragma GCC unroll 4
      for (std::size_t v = 0; v < tile_vectors; ++v) {
        load(x, tile, t, v);
        sums[v] += ShortSums(x != values[t]) & rivals.weights[t];
      }
    }
#pragma GCC unroll 4
    for (std::size_t v = 0; v < tile_vectors; ++v) {
      const ShortSums loser = sums[v] > best[v] ? sums[v] : best[v];
      second[v] = loser < second[v] ? loser : second[v];
      best[v] = sums[v] < best[v] ? sums[v] : best[v];
      owners[v] = best[v] == sums[v] ? ShortSums{} + static_cast<std::uint16_t>(rival) : owners[v];
    }
  }
  for (std::size_t v = 0; v < tile_vectors; ++v) {
    owners[v] |= ShortSums(second[v] - best[v] <= rivals.margin);
  }
  std::memcpy(picks, owners, sizeof owners);
}

/// To the nearest, for magnitudes that fit. Adding 1.5 * 2^23 leaves a float no fraction.
std::int16_t to_short(float x) {
  constexpr float shift = 0x1.8p23F;
  return static_cast<std::int16_t>(x + shift - shift);
}

const float* lanes_of(const Points& points, std::size_t block, const Metric::Term& term) {
  return points.origin(block * Points::block_size) + term.axis * Points::block_size;
}

bool can_round(const Metric& metric, const Points& queries) {
  const auto has_many_values = [&](const Metric::Term& term) {
    return term.nominal && metric.value_count(term.axis) > 0x7fff;
  };
  for (std::size_t block = 0; block < queries.block_count(); ++block) {
    if (queries.has_gaps(block)) return false;
  }
  return metric.norm() == Norm::manhattan && metric.terms().size() <= most_rounded_terms &&
         std::ranges::none_of(metric.terms(), has_many_values);
}

/// By numeric term, the mean of a few queries. Any point would do; a central one gives finer steps.
std::vector<float> rough_middles(const Metric& metric, const Points& queries) {
  constexpr std::size_t sample = 32;
  std::vector<float> middles(metric.terms().size());
  for (std::size_t t = 0; t < metric.numeric_terms(); ++t) {
    for (std::size_t i = 0; i < sample; ++i) {
      middles[t] += queries.at(i * queries.size() / sample, metric.terms()[t].axis) / sample;
    }
  }
  return middles;
}

/// The greatest sum of a query's numeric terms, measured from the middles.
float farthest_query(const Metric& metric, const Points& queries, std::span<const float> middles) {
  float farthest_sum = 0;
  for (std::size_t block = 0; block < queries.block_count(); ++block) {
    std::array<float, Points::block_size> sums{};
    for (std::size_t t = 0; t < metric.numeric_terms(); ++t) {
      const Metric::Term term = metric.terms()[t];
      const float* const x = lanes_of(queries, block, term);
      for (std::size_t i = 0; i < sums.size(); ++i) {
        sums[i] += std::abs(x[i] - middles[t]) * term.scale;
      }
    }
    farthest_sum = std::max(farthest_sum, std::ranges::max(sums));
  }
  return farthest_sum;
}

}  // namespace

RoundedQueries::RoundedQueries(const Metric& metric, const Points& queries)
    : metric_(metric), queries_(queries) {
  if (!has_avx2() || queries.size() < tile_size || !can_round(metric, queries)) return;
  const std::span<const Metric::Term> terms = metric.terms();
  middles_ = rough_middles(metric, queries);
  // With a little to spare, for a point that is the farthest query and is summed differently.
  const float radius = 1.001F * farthest_query(metric, queries, middles_);
  float diameter = 2 * radius;
  for (const Metric::Term& term : terms.subspan(metric.numeric_terms())) diameter += term.weight;
  // Beyond these, single precision is no longer sure to be finer than 16 bits.
  if (diameter < 1e-10F || diameter > 1e10F) return;
  const float steps = longest / diameter;
  reach_ = radius * steps;
  for (const Metric::Term& term : terms) {
    gains_.push_back(steps * (term.nominal ? term.weight : term.scale));
  }

  tiles_.assign((queries.size() + tile_size - 1) / tile_size * tile_size * terms.size(), 0);
  queries.for_runs([&](std::size_t first, std::size_t end) {
    for (; first < end; first += Points::block_size) {
      std::int16_t* out = &tiles_[first / tile_size * tile_size * terms.size() + first % tile_size];
      for (std::size_t t = 0; t < terms.size(); ++t) {
        const float* const x = lanes_of(queries, first / Points::block_size, terms[t]);
        const float middle = middles_[t];
        const float gain = terms[t].nominal ? 1 : gains_[t];
        for (std::size_t i = 0; i < Points::block_size; ++i) {
          out[t * tile_size + i] = to_short((x[i] - middle) * gain);
        }
      }
    }
  });
}

std::optional<std::vector<std::int16_t>> RoundedQueries::rounded(const Points& points) const {
  const std::span<const Metric::Term> terms = metric_.terms();
  std::vector<std::int16_t> values(points.size() * terms.size());
  for (std::size_t point = 0; point < points.size(); ++point) {
    if (points.has_gaps(point / Points::block_size)) return std::nullopt;
    float magnitude = 0;
    for (std::size_t t = 0; t < terms.size(); ++t) {
      float x = points.at(point, terms[t].axis);
      if (!terms[t].nominal) {
        x = (x - middles_[t]) * gains_[t];
        magnitude += std::abs(x);
      }
      if (magnitude > reach_) return std::nullopt;
      values[point * terms.size() + t] = to_short(x);
    }
  }
  return values;
}

std::optional<std::vector<std::uint32_t>> RoundedQueries::nearest_of(const Points& points) {
  if (tiles_.empty()) return std::nullopt;
  // Among thousands of points, a tree beats comparing them all.
  constexpr std::size_t most_rivals = 2000;
  const auto values = points.size() <= most_rivals ? rounded(points) : std::nullopt;
  if (!values) {
    tiles_ = {};
    return std::nullopt;
  }
  const std::size_t terms = gains_.size();
  const std::size_t numeric = metric_.numeric_terms();
  std::vector<std::uint16_t> totals(points.size());
  for (std::size_t point = 0; point < points.size(); ++point) {
    for (std::size_t t = 0; t < numeric; ++t) totals[point] += (*values)[point * terms + t];
  }
  std::vector<std::uint16_t> weights(terms);
  for (std::size_t t = numeric; t < terms; ++t) weights[t] = std::lrint(gains_[t]);
  // Each of two distances is off by up to 1 a term, and single precision adds under a hundredth.
  const auto margin = static_cast<std::uint16_t>(2 * terms + terms / 32 + 2);
  const Rivals rivals{points.size(), numeric,        terms, values->data(),
                      totals.data(), weights.data(), margin};

  std::vector<std::uint16_t> picks(tiles_.size() / terms);
  parallel_for_runs(picks.size(), 8 * tile_size, tiles_.size() * points.size() > 8'000'000,
                    [&](std::size_t first, std::size_t end) {
                      for (; first < end; first += tile_size) {
                        pick_rivals(&tiles_[first * terms], rivals, &picks[first]);
                      }
                    });
  std::vector<std::uint32_t> found(picks.begin(), picks.begin() + queries_.size());
  RowList doubtful;
  for (Row query = 0; query < found.size(); ++query) {
    if (found[query] == in_doubt) doubtful.push_back(query);
  }
  const NeighbourLists measured = nearest(metric_, points, queries_.select(doubtful), 1);
  for (std::size_t i = 0; i < doubtful.size(); ++i) found[doubtful[i]] = measured.all[i].point;
  if (2 * doubtful.size() > found.size()) tiles_ = {};
  return found;
}

}  // namespace aq
