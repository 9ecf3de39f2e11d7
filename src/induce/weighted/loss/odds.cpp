#include "induce/weighted/loss/odds.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

#include "aq/core/dispatch.hpp"
#include "induce/weighted/loss/lanes.hpp"

namespace aq::weighted {
namespace {

using lanes::Floats;

/// Keeps a probability, and its logarithm, finite in single precision.
constexpr float longest_odds = 1e15F;
/// A float holds only so many terms well, so sums move to doubles after this many words.
constexpr std::size_t words_a_sum = 64;
/// With fewer cases than this in a word, it is quicker to visit them than to mask all 64.
constexpr int few_in_word = 4;

/// Good to 1e-7, and the same on every processor.
[[gnu::always_inline]] inline void add_logarithm(const Floats& x, const Floats& times,
                                                 Floats& sum) {
  constexpr std::int32_t root_of_half = 0x3f3504f3;
  const lanes::Ints bits = reinterpret_cast<lanes::Ints>(x);
  const lanes::Ints exponent = (bits - root_of_half) >> 23;
  const auto mantissa = reinterpret_cast<Floats>(bits - exponent * (1 << 23));
  const Floats s = (mantissa - 1) / (mantissa + 1);
  const Floats s2 = s * s;
  const Floats series = s * (2 + s2 * (2.0F / 3 + s2 * (0.4F + s2 * (2.0F / 7))));
  sum += times * (series + __builtin_convertvector(exponent, Floats) * std::numbers::ln2_v<float>);
}

struct CaseArrays {
  const float* own;
  const float* rest;
  const float* weights;
  float* gradients;
  float* curvatures;
};

AQ_DISPATCHED Odds::Errors measure_cases(CaseArrays arrays, std::size_t first_word,
                                         std::size_t last_word, Row first, Row last) {
  Odds::Errors errors;
  for (std::size_t start = first_word; start < last_word; start += words_a_sum) {
    Floats gradient{};
    Floats curvature{};
    Floats absolute{};
    Floats squared{};
    Floats likelihood{};
    const std::size_t end = std::min(last_word, start + words_a_sum) * lanes::in_word;
    for (std::size_t i = start * lanes::in_word; i < end; ++i) {
      const lanes::Ints position = lanes::numbers + static_cast<std::int32_t>(i * lanes::width);
      const lanes::Ints is_member = (position >= static_cast<std::int32_t>(first)) &
                                    (position < static_cast<std::int32_t>(last));
      const Floats own = lanes::of(arrays.own)[i];
      const Floats rest = lanes::of(arrays.rest)[i];
      const Floats weight = lanes::of(arrays.weights)[i];
      const Floats share = 1 / (own + rest);
      const Floats right = (is_member ? own : rest) * share;
      const Floats wrong = (is_member ? rest : own) * share;
      const Floats error = wrong * weight;
      gradient += lanes::of(arrays.gradients)[i] = is_member ? error : -error;
      curvature += lanes::of(arrays.curvatures)[i] = error * right;
      absolute += error;
      squared += error * wrong;
      add_logarithm(right, weight, likelihood);
    }
    errors.moments.gradient += lanes::sum(gradient);
    errors.moments.curvature += lanes::sum(curvature);
    errors.absolute += lanes::sum(absolute);
    errors.squared += lanes::sum(squared);
    errors.deviance -= 2 * lanes::sum(likelihood);
  }
  return errors;
}

AQ_DISPATCHED void multiply_cases(std::span<const Word> words, float factor, float* values) {
  const float low = 1 / longest_odds;
  for (std::size_t index = 0; index < words.size(); ++index) {
    const Word word = words[index];
    if (std::popcount(word) < few_in_word) {
      for (Word left = word; left != 0; left &= left - 1) {
        float& value = values[index * word_bits + std::countr_zero(left)];
        value = std::min(std::max(value * factor, low), longest_odds);
      }
      continue;
    }
    lanes::StoredFloats* const groups = lanes::of(values + index * word_bits);
    for (std::size_t group = 0; group < lanes::in_word; ++group) {
      Floats product = groups[group] * factor;
      product = product < low ? low : product;
      product = product > longest_odds ? longest_odds : product;
      groups[group] = (lanes::byte_of(word, group) & lanes::bits) != 0 ? product : groups[group];
    }
  }
}

AQ_DISPATCHED Moments sum_moments(std::span<const Word> words, const float* gradients,
                                  const float* curvatures) {
  Moments moments;
  for (std::size_t start = 0; start < words.size(); start += words_a_sum) {
    Floats gradient{};
    Floats curvature{};
    for (std::size_t index = start; index < std::min(words.size(), start + words_a_sum); ++index) {
      const Word word = words[index];
      if (std::popcount(word) < few_in_word) {
        for (Word left = word; left != 0; left &= left - 1) {
          moments.gradient += gradients[index * word_bits + std::countr_zero(left)];
          moments.curvature += curvatures[index * word_bits + std::countr_zero(left)];
        }
        continue;
      }
      Floats word_gradient{};
      Floats word_curvature{};
      for (std::size_t group = 0; group < lanes::in_word; ++group) {
        const lanes::Ints is_in = (lanes::byte_of(word, group) & lanes::bits) != 0;
        word_gradient += is_in ? lanes::of(gradients + index * word_bits)[group] : 0;
        word_curvature += is_in ? lanes::of(curvatures + index * word_bits)[group] : 0;
      }
      gradient += word_gradient;
      curvature += word_curvature;
    }
    moments.gradient += lanes::sum(gradient);
    moments.curvature += lanes::sum(curvature);
  }
  return moments;
}

AQ_DISPATCHED double sum_shared(std::span<const Word> a, const Word* b, std::size_t stride,
                                const float* values) {
  Floats sum{};
  for (std::size_t index = 0; index < a.size(); index += stride) {
    const Word word = a[index] & b[index];
    if (word == 0) continue;
    Floats word_sum{};
    for (std::size_t group = 0; group < lanes::in_word; ++group) {
      word_sum += (lanes::byte_of(word, group) & lanes::bits) != 0
                      ? lanes::of(values + index * word_bits)[group]
                      : 0;
    }
    sum += word_sum;
  }
  return lanes::sum(sum);
}

AQ_DISPATCHED void exchange_rest(const float* leaving, const float* entering, std::size_t size,
                                 double* exact, float* rest) {
  for (std::size_t i = 0; i < size; ++i) {
    exact[i] = exact[i] + leaving[i] - entering[i];
    rest[i] = std::max(static_cast<float>(exact[i]), leaving[i]);
  }
}

}  // namespace

Odds::Odds(const TrainingSet& cases, CaseWeights weights)
    : cases_(cases),
      weights_(std::move(weights)),
      gradients_(weights_.size()),
      curvatures_(weights_.size()) {
  std::vector<double> shares;
  for (const TrainingSet::Concept& run : cases.concepts()) {
    shares.push_back(
        std::accumulate(weights_.begin() + run.first, weights_.begin() + run.last, 0.0));
  }
  const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
  double rest = 0;
  for (const double weight : shares) {
    // A concept whose cases are all held out counts as half a case.
    const double share = weight > 0 ? weight / total : 0.5 / static_cast<double>(cases.size());
    rest += bases_.empty() ? 0 : static_cast<float>(share);
    bases_.push_back(std::log(share));
    strengths_.insert(strengths_.end(), weights_.size(), static_cast<float>(share));
  }
  exact_rest_.assign(weights_.size(), rest);
  rest_.assign(weights_.size(), static_cast<float>(rest));
}

void Odds::focus(std::size_t index) {
  if (index == focused_) return;
  exchange_rest(own(), strengths(index).data(), weights_.size(), exact_rest_.data(), rest_.data());
  focused_ = index;
  is_measured_ = false;
}

void Odds::shift(const RowSet& rows, double weight) {
  const auto factor = static_cast<float>(std::exp(weight));
  lanes::sum_of_runs(rows.words().size(), [&](std::size_t first, std::size_t count) {
    multiply_cases(rows.words().subspan(first, count), factor, own() + first * word_bits);
    return count;
  });
  is_measured_ = false;
}

void Odds::shift_base(double weight) {
  shift(cases_.all(), weight);
  bases_[focused_] += weight;
}

void Odds::save(Snapshot& snapshot) const {
  snapshot.strengths.assign_range(strengths(focused_));
  snapshot.base = bases_[focused_];
}

void Odds::restore(const Snapshot& snapshot) {
  std::ranges::copy(snapshot.strengths, own());
  bases_[focused_] = snapshot.base;
  is_measured_ = false;
}

const Odds::Errors& Odds::measure() {
  if (std::exchange(is_measured_, true)) return errors_;
  const CaseArrays arrays = {own(), rest_.data(), weights_.data(), gradients_.data(),
                             curvatures_.data()};
  errors_ =
      lanes::sum_of_runs(weights_.size() / word_bits, [&](std::size_t first, std::size_t count) {
        return measure_cases(arrays, first, first + count, members().first, members().last);
      });
  return errors_;
}

Moments Odds::moments(const RowSet& rows) const {
  return lanes::sum_of_runs(rows.words().size(), [&](std::size_t first, std::size_t count) {
    return sum_moments(rows.words().subspan(first, count), &gradients_[first * word_bits],
                       &curvatures_[first * word_bits]);
  });
}

double Odds::shared_curvature(const RowSet& a, const RowSet& b, std::size_t stride) const {
  return sum_shared(a.words(), b.words().data(), stride, curvatures_.data());
}

}  // namespace aq::weighted
