#include "induce/star/products.hpp"

#include <algorithm>
#include <span>

namespace aq {
Products::Products(Alternatives& partial)
    : partial_(partial),
      uncovered_(partial.capacity()),
      covered_(partial.capacity()),
      negatives_(partial.capacity()),
      qualities_(partial.capacity()) {}

void Products::start(std::size_t members, const Preference& preference, const StarCases& leader) {
  baseline_ = preference.baseline(evidence(leader), leader.negatives.count());
  row_length_ = partial_.padded_size() + 1;
  promises_.assign(members * row_length_, Preference::unacceptable);
}

void Products::add_unchanged(std::uint32_t member, const StarCases& cases) {
  promises_[(member + 1) * row_length_ - 1] =
      Preference::promise(evidence(cases), cases.negatives.count(), baseline_);
}

std::optional<Products::Finished> Products::multiply(std::uint32_t member, const StarCases& cases,
                                                     float bar) {
  count(cases);
  const float top = score(bar, &promises_[member * row_length_]);
  if (top == Preference::unacceptable || top < bar) return std::nullopt;
  std::uint32_t best = std::ranges::find(qualities_, top) - qualities_.begin();
  for (std::uint32_t i = best + 1; i < partial_.size(); ++i) {
    if (qualities_[i] == top && covered_[i] > covered_[best]) best = i;
  }
  return Finished{{member, best}, top};
}

std::optional<Product> Products::take_best() {
  const std::size_t place = std::ranges::max_element(promises_) - promises_.begin();
  if (promises_[place] == Preference::unacceptable) return std::nullopt;
  const auto member = static_cast<std::uint32_t>(place / row_length_);
  const auto selector = static_cast<std::uint32_t>(place % row_length_);
  promises_[place] = Preference::unacceptable;
  if (selector >= partial_.size()) return Product{member};
  promises_[member * row_length_ + partial_.twin(selector)] = Preference::unacceptable;
  return Product{member, selector};
}

void Products::count(const StarCases& cases) {
  // While a complex has many negatives left, counts only rank its products.
  if (Alternatives::is_worth_sampling(cases.negatives)) {
    partial_.estimate(cases.uncovered, uncovered_);
    partial_.estimate(cases.negatives, negatives_);
  } else {
    partial_.count(cases.uncovered, uncovered_);
    partial_.count(cases.negatives, negatives_);
  }
  partial_.estimate(cases.covered, covered_);
}

/// Returns the highest quality. A product that is finished, or cannot beat `bar`, has no promise.
float Products::score(float bar, float* promises) {
  const std::size_t size = partial_.padded_size();
  float* const qualities = qualities_.data();
  const float baseline = baseline_;
  const std::int32_t* const uncovered = uncovered_.data();
  const std::int32_t* const covered = covered_.data();
  const std::int32_t* const negatives = negatives_.data();
#pragma omp simd simdlen(4)
  for (std::size_t i = 0; i < size; ++i) {
    const auto p = static_cast<float>(uncovered[i]);
    const auto n = static_cast<float>(negatives[i]);
    const float promise =
        Preference::promise(p + Preference::credit * static_cast<float>(covered[i]), n, baseline);
    const bool has_promise = (p > 0) & (n > 0) & (p > bar);
    qualities[i] = p > 0 ? Preference::quality(p, n) : Preference::unacceptable;
    promises[i] = has_promise ? promise : Preference::unacceptable;
  }
  return std::ranges::max(std::span(qualities, size));
}

float Products::evidence(const StarCases& cases) {
  return cases.uncovered.count() + Preference::credit * cases.covered.count();
}

}  // namespace aq
