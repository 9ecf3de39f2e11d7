#include "induce/star/beam.hpp"

#include <algorithm>
#include <stdexcept>

namespace aq {

Beam::Beam(const TrainingSet& cases, std::size_t maxstar)
    : cases_(cases), maxstar_(maxstar), partial_(cases), products_(partial_) {}

const Complex& Beam::search(std::span<const Code> seed, const StarCases& cases,
                            const Observer& observer) {
  seed_ = seed;
  preference_ = {cases.uncovered.count() + Preference::credit * cases.covered.count(),
                 static_cast<float>(cases.negatives.count())};
  best_quality_ = Preference::unacceptable;
  if (members_.empty()) members_.emplace_back();
  members_[0].complex.clear();
  members_[0].cases = cases;
  size_ = 1;
  if (cases.negatives.empty()) offer(members_[0].complex, cases.uncovered.count());

  while (const std::optional<Row> negative = next_negative()) {
    next_size_ = 0;
    multiply_and_trim(*negative);
    members_.swap(next_);
    size_ = next_size_;
    if (observer) observer(*negative, partial_, *this);
  }
  return best_;
}

/// Drawn from the most promising member that covers any.
std::optional<Row> Beam::next_negative() {
  for (const Member& member : members()) {
    if (!member.cases.negatives.empty()) return member.cases.negatives.draw(random_);
  }
  return std::nullopt;
}

void Beam::multiply_and_trim(Row negative) {
  const Member& leader = members_[0];
  partial_.build(seed_, negative, leader.complex);
  if (partial_.size() == 0) throw std::logic_error("a seed cannot be told from a negative");

  products_.start(size_, preference_, leader.cases);
  for (std::uint32_t index = 0; index < size_; ++index) {
    const Member& member = members_[index];
    if (!may_beat_best(member)) continue;
    const bool covers = size_ == 1 || member.cases.negatives.contains(negative);
    if (!covers) {
      products_.add_unchanged(index, member.cases);
    } else if (const auto best = products_.multiply(index, member.cases, best_quality_)) {
      offer(draft(best->product), best->quality);
    }
  }
  keep_best_products();
}

/// Trimming and absorption in one: takes products from the most promising down.
void Beam::keep_best_products() {
  while (next_size_ < maxstar_ || maxstar_ == 0) {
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
const Complex& Beam::draft(Product product) {
  if (next_size_ == next_.size()) {
    check_star_size(next_size_, cases_.size());
    next_.emplace_back();
  }
  Complex& complex = next_[next_size_].complex;
  complex = members_[product.member].complex;
  if (product.selector != Product::unchanged) complex.conjoin(partial_.selector(product.selector));
  return complex;
}

/// Makes the draft a member. An unchanged member hands over its cases.
void Beam::adopt(Product product) {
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
  if (own.negatives.empty()) offer(member.complex, own.uncovered.count());
}

void Beam::offer(const Complex& complex, float quality) {
  if (quality < best_quality_) return;
  if (quality == best_quality_ && !complex.is_simpler_than(best_)) return;
  best_ = complex;
  best_quality_ = quality;
}

bool Beam::may_beat_best(const Member& member) const {
  return !member.cases.negatives.empty() &&
         static_cast<float>(member.cases.uncovered.count()) > best_quality_;
}

}  // namespace aq
