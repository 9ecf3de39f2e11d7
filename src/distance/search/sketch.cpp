#include "distance/search/sketch.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "aq/core/dispatch.hpp"
#include "aq/core/parallel.hpp"

namespace aq {
namespace {

constexpr std::size_t word_bytes = sizeof(std::uint64_t);

/// Squares are summed from seven bits, so that they cannot overflow.
int middle_byte(Norm norm) { return norm == Norm::manhattan ? 128 : 64; }

/// The ends of a sample without its outliers, which clamping serves better than coarse steps.
std::pair<float, float> bulk(const Points& points, std::size_t axis) {
  constexpr std::size_t size = 128;
  std::vector<float> sample;
  sample.reserve(size);
  for (std::size_t i = 0; i < size; ++i) {
    const float x = points.at(i * points.size() / size, axis);
    if (!std::isnan(x)) sample.push_back(x);
  }
  if (sample.size() < 4) return {0, 0};
  std::ranges::partial_sort(sample, sample.begin() + 2);
  std::ranges::partial_sort(sample.begin() + 2, sample.begin() + 4, sample.end(), std::greater());
  return {sample[1], sample[3]};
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
  const std::size_t known = std::accumulate(counts.begin(), counts.end(), std::size_t{0});
  RowList commonest = first_rows(values);
  const auto unsampled = std::partition(commonest.begin(), commonest.end(),
                                        [&](Row value) { return counts[value] > 0; });
  std::sort(commonest.begin(), unsampled, [&](Row a, Row b) { return counts[a] > counts[b]; });
  std::size_t own = 0;
  for (std::size_t covered = 0; own < values && 20 * covered < 19 * known; ++own) {
    covered += counts[commonest[own]];
  }
  const std::size_t bytes = std::clamp<std::size_t>((own + 1) / 2, 1, most_bytes);
  std::vector<std::uint8_t> corners(values);
  for (std::size_t rank = 0; rank < values; ++rank) corners[commonest[rank]] = rank % (2 * bytes);
  return {bytes, std::move(corners)};
}

}  // namespace

Sketch::Sketch(const Metric& metric, const Points& points) : norm_(metric.norm()) {
  if (!has_avx2()) return;
  plan(metric, points);
  if (words_ == 0) return;
  std::vector<float> errors(points.size());
  packed_.resize(points.size() * words_);
  points.for_runs([&](std::size_t first, std::size_t end) {
    std::vector<std::uint64_t> words(words_);
    for (std::size_t i = first; i < end; ++i) {
      errors[i] = draw(points.origin(i), words.data()).error;
      std::uint64_t* place = &packed_[i / pair_size * pair_size * words_ + i % pair_size];
      for (std::size_t w = 0; w < words_; ++w) place[w * pair_size] = words[w];
    }
  });
  worst_error_ = std::ranges::max(errors);
}

void Sketch::plan(const Metric& metric, const Points& points) {
  const std::span<const Metric::Term> terms = metric.terms();
  std::vector<std::pair<float, float>> bulks(terms.size(), {0, 1});
  const auto survey = [&](std::size_t t) { bulks[t] = bulk(points, terms[t].axis); };
  parallel_for(metric.numeric_terms(), survey, metric.numeric_terms() > 100);
  float widest = 0;
  for (std::size_t t = 0; t < terms.size(); ++t) {
    widest = std::max(widest, (bulks[t].second - bulks[t].first) * terms[t].scale);
  }
  if (widest < 1e-20F) return;

  const float per_unit = static_cast<float>(2 * middle_byte(norm_) - 2) / widest;
  std::size_t bytes = 0;
  for (std::size_t t = 0; t < terms.size(); ++t) {
    const Metric::Term& term = terms[t];
    if (term.nominal) {
      auto [count, corners] = deal_corners(points, term.axis, metric.value_count(term.axis));
      const int arm = static_cast<int>(term.scale * per_unit / 2);
      crosses_.push_back({term.axis, count, arm, term.weight, std::move(corners)});
      bytes += count;
    } else {
      // A whole offset puts the median, which sparse columns are full of, exactly on a byte.
      const float gain = term.scale * per_unit;
      const float middle = (bulks[t].first + bulks[t].second) / 2 * gain;
      if (std::abs(middle) > 1000) continue;  // Too far out to be rounded reliably.
      rulers_.push_back({term.axis, gain, middle_byte(norm_) - std::round(middle), term.weight});
      ++bytes;
    }
  }
  words_ = (bytes + word_bytes - 1) / word_bytes;
  const float rounding = 1e-5F + 2e-7F * static_cast<float>(terms.size());
  per_unit_ = per_unit * (1 + rounding);
  total_weight_ = metric.total_weight() * (1 + rounding);
}

Sketch::Fit Sketch::draw(const float* point, std::uint64_t* words) const {
  const bool squared = norm_ == Norm::euclidean;
  const int middle = middle_byte(norm_);
  const auto top = static_cast<float>(2 * middle - 1);
  auto* byte = reinterpret_cast<std::uint8_t*>(words);
  float lacking = 0;
  float error = 0;
  for (const auto [axis, gain, offset, weight] : rulers_) {
    const float x = point[axis * Points::block_size] * gain + offset;
    const float clamped = std::min(top, std::max(1.0F, x));
    const auto rounded = static_cast<std::uint8_t>(std::lrint(clamped));
    // The thousandth covers this arithmetic's own rounding.
    const float off = std::abs(clamped - static_cast<float>(rounded)) + 1e-3F;
    error += squared ? off * off : off;
    if (std::isnan(x)) lacking += weight;
    *byte++ = std::isnan(x) ? missing_byte : rounded;
  }
  for (const Cross& cross : crosses_) {
    const float value = point[cross.axis * Points::block_size];
    std::fill_n(byte, cross.bytes, std::isnan(value) ? missing_byte : middle);
    if (value >= 0) {
      const std::uint8_t corner = cross.corners[static_cast<std::size_t>(value)];
      byte[corner / 2] = middle + (corner % 2 * 2 - 1) * cross.arm;
    }
    if (std::isnan(value)) lacking += cross.weight;
    byte += cross.bytes;
  }
  // A distance is a mean over at most the weight that this point has.
  const float known = total_weight_ - lacking;
  return {squared ? std::sqrt(error) : error, per_unit_ * (squared ? std::sqrt(known) : known),
          lacking > 0};
}

Sketch::Probes Sketch::probes(const Points& queries) const {
  if (words_ == 0) return {};
  Probes probes{std::vector<std::uint64_t>(queries.size() * words_),
                std::vector<Fit>(queries.size())};
  for (std::size_t i = 0; i < queries.size(); ++i) {
    probes.fits[i] = draw(queries.origin(i), &probes.words[i * words_]);
  }
  return probes;
}

std::int32_t Sketch::limit(const Probes& probes, std::size_t query, float radius) const {
  if (words_ == 0 || radius < 0) return -1;
  const Fit& fit = probes.fits[query];
  const float reach = radius * fit.steps + fit.error + worst_error_;
  const float sum = norm_ == Norm::manhattan ? reach : reach * reach;
  return sum < 1e9F ? static_cast<std::int32_t>(sum) : std::numeric_limits<std::int32_t>::max();
}

unsigned Sketch::screen(const Probes& probes, std::size_t query, float radius,
                        std::size_t first_block, std::size_t count, bool gaps,
                        std::span<const std::int32_t> limits) const {
  if (words_ == 0) return (1U << count) - 1;
  const std::size_t first = first_block * Points::block_size;
  return screen_blocks(norm_, gaps || probes.fits[query].has_gaps,
                       {&probes.words[query * words_], words_}, &packed_[first * words_], count,
                       {limit(probes, query, radius), limits.empty() ? nullptr : &limits[first]});
}

}  // namespace aq
