#include "induce/star.hpp"

#include <algorithm>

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

}  // namespace

Star::Star(const TrainingSet& cases, const StarOptions& options, Random random)
    : cases_(cases), options_(options), random_(random), partial_(cases) {}

const Complex* Star::search(std::span<const Code> seed, const StarCases& cases,
                            const Preference& preference, const Observer& observer) {
  seed_ = seed;
  preference_ = preference;
  best_quality_ = Preference::unacceptable;
  trimmed_ = !preference.is_exact();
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
  for (const Member& member : std::span(next_).first(next_size_)) {
    offer(member.complex,
          preference_.quality(member.cases.uncovered.count(), member.cases.negatives.count(), 0));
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
  partial_.build_with_alternatives(seed_, negative, options_.thresholds, attributes);
  if (partial_.size() == 0)
    partial_.build_with_alternatives(seed_, negative, options_.thresholds, ~attributes);
  // No selector excludes a negative that is like the seed: draw another, a few times.
  const bool is_stuck = partial_.size() == 0 && ++misses_ > most_misses;
  products_.clear();
  for (std::uint32_t index = is_stuck ? 1 : 0; index < size_; ++index) {
    const Member& member = members_[index];
    const auto positives = static_cast<float>(member.cases.uncovered.count());
    if (member.cases.negatives.empty() ||
        !may_beat_best(positives, member.complex.attribute_count()))
      continue;
    if (partial_.size() > 0 && member.cases.negatives.contains(negative)) {
      weigh_products(index);
    } else {
      products_.push_back({member.promise, positives, index, unchanged});
    }
  }
  keep_best_products();
}

/// Counts a member's products without making them, and lists the most promising on each attribute.
void Star::weigh_products(std::uint32_t index) {
  const Member& member = members_[index];
  partial_.count(member.cases.uncovered, uncovered_counts_);
  partial_.count(member.cases.covered, covered_counts_);
  partial_.count(member.cases.negatives, negative_counts_);
  std::uint32_t last_attribute = unchanged;
  for (std::uint32_t selector = 0; selector < partial_.size(); ++selector) {
    const auto p = static_cast<float>(uncovered_counts_[selector]);
    const auto n = static_cast<float>(negative_counts_[selector]);
    const std::uint32_t attribute = partial_.selector(selector).attribute;
    const std::size_t conditions =
        member.complex.attribute_count() + (member.complex.tests(attribute) ? 0 : 1);
    if (!may_beat_best(p, conditions)) continue;
    const float quality = preference_.quality(p, n, conditions);
    if (quality > Preference::unacceptable && quality >= best_quality_)
      offer(draft(index, selector).complex, quality);
    if (n == 0) continue;
    const float evidence = p + preference_.credit * static_cast<float>(covered_counts_[selector]);
    const Product product = {preference_.promise(evidence, n), p, index, selector};
    if (attribute != last_attribute) {
      products_.push_back(product);
    } else if (product.promise > products_.back().promise) {
      products_.back() = product;
    }
    last_attribute = attribute;
  }
}

/// Trimming and absorption in one: takes products from the most promising down.
void Star::keep_best_products() {
  const std::size_t room = options_.maxstar == 0 ? products_.size() : options_.maxstar;
  while (next_size_ < room && !products_.empty()) {
    Product& top = *std::ranges::max_element(products_, {}, &Product::promise);
    if (top.promise == Preference::unacceptable) break;
    top.promise = Preference::unacceptable;
    const Complex& complex = draft(top.member, top.selector).complex;
    const auto absorbs = [&complex](const Member& kept) { return kept.complex.includes(complex); };
    if (may_beat_best(top.positives, complex.attribute_count()) &&
        std::none_of(next_.begin(), next_.begin() + next_size_, absorbs)) {
      adopt(top.member, top.selector);
    }
  }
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
      cases_.narrow(parent.*part, partial_.selector(selector), partial_.block(selector), own.*part);
    }
  }
  const float evidence = own.uncovered.count() + preference_.credit * own.covered.count();
  member.promise = preference_.promise(evidence, own.negatives.count());
}

void Star::offer(const Complex& complex, float quality) {
  if (quality == Preference::unacceptable || quality < best_quality_) return;
  if (quality == best_quality_ && !complex.is_simpler_than(best_)) return;
  best_ = complex;
  best_quality_ = quality;
}

bool Star::may_beat_best(float positives, std::size_t conditions) const {
  const float bound = preference_.quality(positives, 0, conditions);
  return conditions <= preference_.max_conditions &&
         (bound > best_quality_ ||
          (bound == best_quality_ && best() != nullptr && conditions <= best_.attribute_count()));
}

}  // namespace aq
