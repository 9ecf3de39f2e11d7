#include "induce/star.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include "aq/core/error.hpp"
#include "aq/core/format.hpp"

namespace aq {
namespace {

constexpr std::size_t most_misses = 2;
constexpr std::size_t most_complexes = 20'000;
constexpr std::size_t most_bytes = std::size_t{1} << 30U;

void check_size(std::size_t complexes, std::size_t cases) {
  const std::size_t bytes = 2 * complexes * words_for(cases) * sizeof(SparseRows::Chunk);
  if (complexes <= most_complexes && bytes <= most_bytes) return;
  throw DataError(
      aq::format("a star has grown past {} complexes, the most that is kept: give a small "
                 "--maxstar, such as 10",
                 complexes - 1));
}

/// The place of the first highest value. Without branches: which wins is as good as random.
std::uint32_t place_of_highest(std::span<const float> values) {
  std::int64_t top = std::numeric_limits<std::int64_t>::min();
  for (std::uint32_t place = 0; place < values.size(); ++place) {
    // As integers, negative floats are in reverse order.
    const auto bits = std::bit_cast<std::int32_t>(values[place]);
    const std::int64_t rank = bits ^ ((bits >> 31) & std::numeric_limits<std::int32_t>::max());
    top = std::max(top, rank * (std::int64_t{1} << 32U) + ~place);
  }
  return ~static_cast<std::uint32_t>(top);
}

float highest(std::span<const float> values) {
  float top = Preference::unacceptable;
  for (const float value : values) top = top > value ? top : value;
  return top;
}

}  // namespace

Star::Star(const TrainingSet& cases, const StarOptions& options, Random random)
    : cases_(cases),
      options_(options),
      random_(random),
      partial_(cases),
      uncovered_counts_(partial_.capacity()),
      covered_counts_(partial_.capacity()),
      negative_counts_(partial_.capacity()),
      qualities_(partial_.capacity()) {}

const Complex* Star::search(std::span<const Code> seed, const StarCases& cases,
                            const Preference& preference, const Observer& observer) {
  seed_ = seed;
  preference_ = preference;
  best_quality_ = Preference::unacceptable;
  // A very narrow star would overflow at once.
  trimmed_ = !preference.is_exact() || (options_.maxstar != 0 && options_.maxstar <= 2);
  misses_ = 0;
  if (members_.empty()) members_.emplace_back();
  members_[0].complex.clear();
  members_[0].cases = cases;
  size_ = 1;
  if (cases.negatives.empty())
    offer(members_[0].complex, preference_.quality(cases.uncovered.count(), 0, 0));

  while (const std::optional<Row> negative = next_negative()) {
    next_size_ = 0;
    if (trimmed_) {
      multiply_and_trim(*negative);
    } else if (!multiply_and_absorb(*negative)) {
      trimmed_ = true;
      continue;
    }
    members_.swap(next_);
    size_ = next_size_;
    if (observer) observer(*negative, partial_, *this);
  }
  return best();
}

/// A negative that no member covers would change nothing. A whole star takes the others in order; a
/// trimmed one draws from its most promising member.
std::optional<Row> Star::next_negative() {
  std::optional<Row> first;
  for (const Member& member : members()) {
    const SparseRows& negatives = member.cases.negatives;
    if (negatives.empty()) continue;
    if (trimmed_) return negatives.draw(random_);
    first = std::min(first.value_or(negatives.front()), negatives.front());
  }
  return first;
}

/// Returns false, having changed nothing, if there are more than MAXSTAR products.
bool Star::multiply_and_absorb(Row negative) {
  partial_.build(seed_, negative);
  const auto covers = [negative](const Member& member) {
    return member.cases.negatives.contains(negative);
  };
  const std::size_t covering = std::ranges::count_if(members(), covers);
  const std::size_t products = size_ - covering + covering * partial_.size();
  if (options_.maxstar != 0 && products > options_.maxstar) return false;
  list_absorbers();

  for (std::uint32_t index = 0; index < size_; ++index) {
    if (!covers(members_[index])) {
      draft(index, unchanged);
      adopt(index, unchanged);
      continue;
    }
    for (std::uint32_t selector = 0; selector < partial_.size(); ++selector) {
      if (!is_absorbed(draft(index, selector).complex, index, selector, negative))
        adopt(index, selector);
    }
  }
  return true;
}

/// No member includes another, so one that includes a product has a selector that the new one
/// implies.
void Star::list_absorbers() {
  if (absorbers_.size() < partial_.size()) absorbers_.resize(partial_.size());
  for (std::uint32_t selector = 0; selector < partial_.size(); ++selector) {
    const auto is_implied = [&](const Selector& own) {
      return partial_.selector(selector).implies(own);
    };
    absorbers_[selector].clear();
    for (std::uint32_t index = 0; index < size_; ++index) {
      if (std::ranges::any_of(members_[index].complex.selectors(), is_implied))
        absorbers_[selector].push_back(index);
    }
  }
}

/// Another member that includes a product leaves a complex that does: itself, or itself times the
/// same selector. Where that equals the product, the earlier member's stays.
bool Star::is_absorbed(const Complex& product, std::uint32_t index, std::uint32_t selector,
                       Row negative) const {
  const Member* const parent = &members_[index];
  return std::ranges::any_of(absorbers_[selector], [&](std::uint32_t place) {
    const Member& other = members_[place];
    if (&other == parent || !other.complex.includes(product)) return false;
    if (&other < parent || !other.cases.negatives.contains(negative)) return true;
    Complex theirs = other.complex;
    theirs.conjoin(partial_.selector(selector));
    return !product.includes(theirs);
  });
}

void Star::multiply_and_trim(Row negative) {
  const Word attributes = options_.halves_attributes ? random_.next() : ~Word{0};
  partial_.build_with_alternatives(seed_, negative, options_.two_thresholds, attributes, members_[0].complex);
  if (partial_.size() == 0)
    partial_.build_with_alternatives(seed_, negative, options_.two_thresholds, ~attributes, members_[0].complex);
  // No selector excludes a negative that is like the seed: draw another, a few times.
  const bool is_stuck = partial_.size() == 0 && ++misses_ > most_misses;

  baseline_ =
      preference_.baseline(evidence(members_[0].cases), members_[0].cases.negatives.count());
  const std::size_t stride = partial_.padded_size() + 1;
  promises_.assign(size_ * stride, Preference::unacceptable);
  for (std::uint32_t index = is_stuck ? 1 : 0; index < size_; ++index) {
    const Member& member = members_[index];
    if (!may_beat_best(member)) continue;
    if (partial_.size() > 0 && member.cases.negatives.contains(negative)) {
      weigh_products(index, &promises_[index * stride]);
    } else {
      promises_[(index + 1) * stride - 1] =
          preference_.promise(evidence(member.cases), member.cases.negatives.count(), baseline_);
    }
  }
  keep_best_products();
}

/// Counts a member's products without making them.
void Star::weigh_products(std::uint32_t index, float* promises) {
  const Member& member = members_[index];
  const StarCases& own = member.cases;
  // While an exact complex has many negatives left, counts only rank its products.
  if (preference_.is_exact() && PartialStar::is_worth_sampling(own.negatives)) {
    partial_.estimate(own.uncovered, uncovered_counts_);
    partial_.estimate(own.negatives, negative_counts_);
  } else {
    partial_.count(own.uncovered, uncovered_counts_);
    partial_.count(own.negatives, negative_counts_);
  }
  if (preference_.credit > 0) partial_.estimate(own.covered, covered_counts_);
  using enum Preference::Criterion;
  const float top =
      preference_.criterion == coverage    ? score_products<coverage>(member.complex, promises)
      : preference_.criterion == precision ? score_products<precision>(member.complex, promises)
                                           : score_products<gain>(member.complex, promises);
  if (top == Preference::unacceptable || top < best_quality_) return;
  std::uint32_t selector = std::ranges::find(qualities_, top) - qualities_.begin();
  for (std::uint32_t i = selector + 1; preference_.credit > 0 && i < partial_.size(); ++i) {
    if (qualities_[i] == top && covered_counts_[i] > covered_counts_[selector]) selector = i;
  }
  offer(draft(index, selector).complex, top);
}

/// Returns the highest quality. A product that is finished, or cannot beat the best, has no
/// promise.
template <Preference::Criterion criterion>
float Star::score_products(const Complex& complex, float* promises) {
  Preference preference = preference_;
  preference.criterion = criterion;
  const std::size_t size = partial_.padded_size();
  // Until it is overwritten, each product's number of conditions.
  float* const qualities = qualities_.data();
  for (std::size_t i = 0; !preference.is_exact() && i < partial_.size(); ++i) {
    qualities[i] = static_cast<float>(complex.attribute_count() +
                                      (complex.tests(partial_.selector(i).attribute) ? 0 : 1));
  }
  const float most_conditions =
      preference.is_exact() ? 0 : static_cast<float>(preference.max_conditions);
  const float best = best_quality_;
  const float baseline = baseline_;
  const std::int32_t* const uncovered = uncovered_counts_.data();
  const std::int32_t* const covered = covered_counts_.data();
  const std::int32_t* const negatives = negative_counts_.data();
#pragma omp simd simdlen(4)
  for (std::size_t i = 0; i < size; ++i) {
    const auto p = static_cast<float>(uncovered[i]);
    const auto n = static_cast<float>(negatives[i]);
    const float conditions = preference.is_exact() ? 0 : qualities[i];
    const bool is_allowed = (p > 0) & (conditions <= most_conditions);
    const float quality = preference.quality(p, n, conditions);
    const float promise =
        preference.promise(p + preference.credit * static_cast<float>(covered[i]), n, baseline);
    const bool has_promise = is_allowed & (n > 0) & (preference.quality(p, 0, conditions) > best);
    qualities[i] = is_allowed ? quality : Preference::unacceptable;
    promises[i] = has_promise ? promise : Preference::unacceptable;
  }
  return highest({qualities, size});
}

/// Trimming and absorption in one: takes products from the most promising down, of each member only
/// one on each attribute.
void Star::keep_best_products() {
  const std::size_t stride = partial_.padded_size() + 1;
  while (next_size_ < options_.maxstar || options_.maxstar == 0) {
    const std::uint32_t place = place_of_highest(promises_);
    if (promises_[place] == Preference::unacceptable) break;
    promises_[place] = Preference::unacceptable;
    const std::uint32_t index = place / stride;
    const std::uint32_t selector = place % stride < partial_.size() ? place % stride : unchanged;
    if (selector != unchanged) {
      // An attribute has at most two selectors, side by side.
      const auto is_twin = [&](std::size_t other) {
        return other < partial_.size() &&
               partial_.selector(other).attribute == partial_.selector(selector).attribute;
      };
      promises_[place + is_twin(selector + 1) - is_twin(selector - 1)] = Preference::unacceptable;
    }
    const Complex& complex = draft(index, selector).complex;
    const auto absorbs = [&complex](const Member& kept) { return kept.complex.includes(complex); };
    if (std::none_of(next_.begin(), next_.begin() + next_size_, absorbs)) adopt(index, selector);
  }
  while (next_size_ > 0 && !may_beat_best(next_[0]))
    std::rotate(next_.begin(), next_.begin() + 1, next_.begin() + next_size_--);
}

/// Writes a product's complex into the next free place, without taking that place.
Star::Member& Star::draft(std::uint32_t index, std::uint32_t selector) {
  if (next_size_ == next_.size()) {
    check_size(next_size_, cases_.size());
    next_.emplace_back();
  }
  Member& member = next_[next_size_];
  member.complex = members_[index].complex;
  if (selector != unchanged) member.complex.conjoin(partial_.selector(selector));
  return member;
}

/// Makes the draft a member. An unchanged member hands over its cases.
void Star::adopt(std::uint32_t index, std::uint32_t selector) {
  Member& member = next_[next_size_++];
  StarCases& own = member.cases;
  StarCases& parent = members_[index].cases;
  if (selector == unchanged) {
    std::swap(own, parent);
    parent.negatives.clear();
  } else {
    for (const auto part : {&StarCases::uncovered, &StarCases::covered, &StarCases::negatives}) {
      cases_.narrow(parent.*part, partial_[selector].selector, partial_[selector].block, own.*part);
    }
  }
  if (own.negatives.empty())
    offer(member.complex,
          preference_.quality(own.uncovered.count(), 0, member.complex.attribute_count()));
}

void Star::offer(const Complex& complex, float quality) {
  if (quality == Preference::unacceptable || quality < best_quality_) return;
  if (quality == best_quality_ && !complex.is_simpler_than(best_)) return;
  best_ = complex;
  best_quality_ = quality;
}

float Star::evidence(const StarCases& cases) const {
  return cases.uncovered.count() + preference_.credit * cases.covered.count();
}

bool Star::may_beat_best(const Member& member) const {
  return !member.cases.negatives.empty() &&
         preference_.quality(member.cases.uncovered.count(), 0, member.complex.attribute_count()) >
             best_quality_;
}

}  // namespace aq
