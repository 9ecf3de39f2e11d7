#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>

namespace aq {

/// AQ's preference criterion: how good a complex is, from the positives `p` and the negatives `n`
/// that it covers.
struct Preference {
  enum class Criterion : std::uint8_t {
    coverage,   ///< The most positives without any negative.
    precision,  ///< The m-estimate.
    margin,     ///< Positives less negatives.
    gain,       ///< The fall in exponential loss, inside the rule and outside it.
  };
  static constexpr float unacceptable = -std::numeric_limits<float>::infinity();

  Criterion criterion = Criterion::coverage;
  /// All that there is to cover, and to exclude.
  float positives = 1;
  float negatives = 1;
  /// Cases' worth of doubt: the m of the m-estimate, and what `gain` adds to each count.
  float smoothing = 0;
  /// Of one condition.
  float price = 0;
  /// What a positive that an earlier rule covers adds to a complex's promise. Such cases are no
  /// gain, but they are evidence: without them the last rules of a cover are arbitrary.
  float credit = 0;
  std::size_t max_conditions = std::numeric_limits<std::size_t>::max();

  bool is_exact() const { return criterion == Criterion::coverage; }
  float prior() const { return positives / (positives + negatives); }

  /// Its worth as a rule. It never falls with `p`, nor rises with `n` or `conditions`.
  float quality(float p, float n, float conditions) const {
    if (is_exact()) return n == 0 ? p : unacceptable;
    const float cost = price * conditions;
    if (criterion == Criterion::margin) return p - n - cost;
    if (criterion == Criterion::precision) {
      return (p + smoothing * prior()) / (p + n + smoothing) - cost;
    }
    return excess(p, n) + excess(std::max(negatives - n, 0.F), std::max(positives - p, 0.F)) - cost;
  }

  /// Its worth as the start of a rule: what trimming goes by.
  float promise(float p, float n, float baseline) const {
    if (criterion == Criterion::gain) return quality(p, n, 0);
    return std::sqrt(p) * (p / (p + n) - baseline);
  }

  /// The precision that promises nothing, where the leading complex has these counts. Against the
  /// prior, the selector that loses fewest positives wins even if it gains nothing; against the
  /// leader's own precision, one that is lucky on a few. So it moves with the evidence.
  float baseline(float p, float n) const {
    return prior() + p / (p + enough_positives) * (p / (p + n) - prior());
  }

 private:
  static constexpr float enough_positives = 100;

  float excess(float more, float fewer) const {
    const float difference = std::sqrt(more + smoothing) - std::sqrt(fewer + smoothing);
    return difference * std::abs(difference);
  }
};

}  // namespace aq
