#pragma once

#include <cmath>
#include <limits>

namespace aq {

/// The beam's preference criterion: how good a complex is, from the positives `p` and the negatives
/// `n` that it covers.
struct Preference {
  static constexpr float unacceptable = -std::numeric_limits<float>::infinity();
  /// What a positive that an earlier rule covers adds to a complex's promise. Such cases are no
  /// gain, but they are evidence: without them the last rules of a cover are arbitrary.
  static constexpr float credit = 0.2F;

  /// All that there is to cover, and to exclude.
  float positives = 1;
  float negatives = 1;

  /// Its worth as a rule.
  static float quality(float p, float n) { return n == 0 ? p : unacceptable; }

  /// Its worth as the start of a rule: what trimming goes by.
  static float promise(float p, float n, float baseline) {
    return std::sqrt(p) * (p / (p + n) - baseline);
  }

  /// The precision that promises nothing, where the leading complex has these counts. Against the
  /// prior, the selector that loses fewest positives wins even if it gains nothing; against the
  /// leader's own precision, one that is lucky on a few. So it moves with the evidence.
  float baseline(float p, float n) const {
    constexpr float enough_positives = 100;
    const float prior = positives / (positives + negatives);
    return prior + p / (p + enough_positives) * (p / (p + n) - prior);
  }
};

}  // namespace aq
