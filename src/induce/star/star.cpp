#include "induce/star/star.hpp"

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
    : cases_(cases), options_(options), random_(random), partial_(cases), products_(partial_) {}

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
      draft({index});
      adopt({index});
      continue;
    }
    for (Product product = {index, 0}; product.selector < partial_.size(); ++product.selector) {
      if (!is_absorbed(draft(product), product, negative)) adopt(product);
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
bool Star::is_absorbed(const Complex& complex, Product product, Row negative) const {
  return std::ranges::any_of(absorbers_[product.selector], [&](std::uint32_t index) {
    const Member& other = members_[index];
    if (index == product.member || !other.complex.includes(complex)) return false;
    if (index < product.member || !other.cases.negatives.contains(negative)) return true;
    Complex theirs = other.complex;
    theirs.conjoin(partial_.selector(product.selector));
    return !complex.includes(theirs);
  });
}

void Star::multiply_and_trim(Row negative) {
  const Member& leader = members_[0];
  const Word attributes = options_.halves_attributes ? random_.next() : ~Word{0};
  for (const Word half : {attributes, ~attributes}) {
    partial_.build_with_alternatives(seed_, negative, options_.two_thresholds, half,
                                     leader.complex);
    if (partial_.size() > 0) break;
  }
  // No selector excludes a negative that is like the seed: draw another, a few times.
  const bool gives_up_leader = partial_.size() == 0 && ++misses_ > most_misses;

  products_.start(size_, preference_, leader.cases);
  for (std::uint32_t index = gives_up_leader ? 1 : 0; index < size_; ++index) {
    const Member& member = members_[index];
    if (!may_beat_best(member)) continue;
    const bool covers = size_ == 1 || member.cases.negatives.contains(negative);
    if (partial_.size() == 0 || !covers) {
      products_.add_unchanged(index, member.cases);
    } else if (const auto best =
                   products_.multiply(index, member.complex, member.cases, best_quality_)) {
      offer(draft(best->product), best->quality);
    }
  }
  keep_best_products();
}

/// Trimming and absorption in one: takes products from the most promising down.
void Star::keep_best_products() {
  while (next_size_ < options_.maxstar || options_.maxstar == 0) {
    const std::optional<Product> product = products_.take_best();
    if (!product) break;
    const Complex& complex = draft(*product);
    const auto absorbs = [&complex](const Member& kept) { return kept.complex.includes(complex); };
    if (std::none_of(next_.begin(), next_.begin() + next_size_, absorbs)) adopt(*product);
  }
  while (next_size_ > 0 && !may_beat_best(next_[0]))
    std::rotate(next_.begin(), next_.begin() + 1, next_.begin() + next_size_--);
}

/// Writes a product's complex into the next free place, without taking that place.
const Complex& Star::draft(Product product) {
  if (next_size_ == next_.size()) {
    check_size(next_size_, cases_.size());
    next_.emplace_back();
  }
  Complex& complex = next_[next_size_].complex;
  complex = members_[product.member].complex;
  if (product.selector != Product::unchanged) complex.conjoin(partial_.selector(product.selector));
  return complex;
}

/// Makes the draft a member. An unchanged member hands over its cases.
void Star::adopt(Product product) {
  Member& member = next_[next_size_++];
  StarCases& own = member.cases;
  StarCases& parent = members_[product.member].cases;
  if (product.selector == Product::unchanged) {
    std::swap(own, parent);
    parent.negatives.clear();
  } else {
    const Literal& literal = partial_[product.selector];
    for (const auto part : {&StarCases::uncovered, &StarCases::covered, &StarCases::negatives})
      cases_.narrow(parent.*part, literal.selector, literal.block, own.*part);
  }
  if (own.negatives.empty()) {
    offer(member.complex,
          preference_.quality(own.uncovered.count(), 0, member.complex.attribute_count()));
  }
}

void Star::offer(const Complex& complex, float quality) {
  if (quality == Preference::unacceptable || quality < best_quality_) return;
  if (quality == best_quality_ && !complex.is_simpler_than(best_)) return;
  best_ = complex;
  best_quality_ = quality;
}

bool Star::may_beat_best(const Member& member) const {
  return !member.cases.negatives.empty() &&
         preference_.quality(member.cases.uncovered.count(), 0, member.complex.attribute_count()) >
             best_quality_;
}

}  // namespace aq
