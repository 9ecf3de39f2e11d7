#include "induce/star/star.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <stdexcept>

#include "induce/star/partial_star.hpp"

namespace aq {
namespace {

/// A selector's bits include those of every selector that it implies.
Word signature_of(const Selector& selector) {
  switch (selector.relation) {
    case Relation::known: return 0;
    case Relation::missing:
    case Relation::at_most: return bit_of(2 * selector.attribute);
    case Relation::at_least: return bit_of(2 * selector.attribute + 1);
    case Relation::unequal: return bit_of(5 * selector.attribute + selector.code);
    default: return ~Word{0};
  }
}

}  // namespace

Star::Star(const CaseList& cases, const SparseRows& negatives, std::size_t maxstar,
           const Monitor& monitor)
    : cases_(cases),
      negatives_(negatives),
      maxstar_(maxstar == 0 ? std::numeric_limits<std::size_t>::max() : maxstar),
      monitor_(monitor) {}

const Complex& Star::best_complex(std::span<const Code> seed, ListBlocks& positives,
                                  const SparseRows& uncovered, const Observer& observer) {
  // Against no negative, the star is the complex that covers everything.
  for (const StarMember& member : members_) spare_.push_back(member.body);
  members_ = {{spare_body(), uncovered.count(), 0, 0}};
  members_[0].body->complex.clear();
  members_[0].body->positives = uncovered;

  for (const auto [bits, index] : negatives_.chunks()) {
    turn_to(bits, index);
    // A negative that no complex covers would change nothing.
    while (const Word covered = covered_negatives()) {
      monitor_.check_stop();
      const Row negative = index * word_bits + std::countr_zero(covered);
      make_partial_star(seed, negative);
      Step step;
      multiply(negative, positives, observer ? &step : nullptr);
      if (observer) observer(step);
    }
  }
  return members_.front().body->complex;
}

/// Tells each complex which of the next 64 negatives it covers.
void Star::turn_to(Word negatives, std::size_t index) {
  for (StarMember& member : members_) {
    member.negatives = negatives;
    for (const Selector& selector : member.body->complex.selectors()) {
      member.negatives &= cases_.satisfying(selector, index);
      if (member.negatives == 0) break;
    }
  }
}

Word Star::covered_negatives() const {
  Word covered = 0;
  for (const StarMember& member : members_) covered |= member.negatives;
  return covered;
}

void Star::make_partial_star(std::span<const Code> seed, Row negative) {
  partial_.clear();
  for (std::uint32_t attribute = 0; attribute < seed.size(); ++attribute) {
    const Code other = cases_.code(negative, attribute);
    if (other == seed[attribute]) continue;
    add_partial_star(cases_.cases().attribute(attribute), attribute, seed[attribute], other,
                     cases_.positions()[negative], partial_);
  }
  if (partial_.empty()) throw std::logic_error("a seed cannot be told from a negative");
}

/// Conjunction, absorption and trimming. Products come best first, so the first MAXSTAR that
/// survive absorption are the trimmed star, and only a `step` to tell needs the others.
void Star::multiply(Row negative, ListBlocks& positives, Step* step) {
  blocks_ = positives.of(partial_);
  conjunction_.start(members_, partial_, blocks_, bit_of(negative));
  next_.clear();
  while (next_.size() < maxstar_) {
    const std::optional<StarMember> member = next_unabsorbed(negative);
    if (!member) break;
    next_.push_back(*member);
    check_star_size(next_.size(), positives.list().size());
  }
  if (step != nullptr) tell(negative, *step);

  // The members that went on unchanged did so in order.
  auto kept = next_.begin();
  for (const StarMember& member : members_) {
    const bool was_multiplied = (member.negatives & bit_of(negative)) != 0;
    if (!was_multiplied)
      kept = std::ranges::find(kept, next_.end(), member.body, &StarMember::body);
    if (was_multiplied || kept == next_.end()) spare_.push_back(member.body);
  }
  members_.swap(next_);
}

std::optional<StarMember> Star::next_unabsorbed(Row negative) {
  while (const std::optional<Product> product = conjunction_.take_best()) {
    const StarMember& parent = members_[product->member];
    if (product->selector == Product::unchanged) return parent;

    const Selector& selector = partial_[product->selector];
    CoveringComplex* const body = spare_body();
    body->complex = parent.body->complex;
    body->complex.conjoin(selector);
    body->positives.assign_common(parent.body->positives, blocks_[product->selector], 0);
    const StarMember candidate = {
        body, body->positives.count(), parent.signature | signature_of(selector),
        parent.negatives & cases_.satisfying(selector, negative / word_bits)};
    if (!is_absorbed(candidate, *product, negative)) return candidate;
    spare_.push_back(body);
  }
  return std::nullopt;
}

/// Another member that includes a product leaves a complex that does: itself, or itself times the
/// same selector. Where that equals the product, the earlier member's stays.
bool Star::is_absorbed(const StarMember& candidate, Product product, Row negative) const {
  const Complex& complex = candidate.body->complex;
  for (std::size_t index = 0; index < members_.size(); ++index) {
    const StarMember& other = members_[index];
    if (other.positives < candidate.positives) break;
    if (((other.signature & ~candidate.signature) | (candidate.negatives & ~other.negatives)) !=
            0 ||
        index == product.member || !other.body->complex.includes(complex)) {
      continue;
    }
    if (index < product.member || (other.negatives & bit_of(negative)) == 0) return true;
    Complex theirs = other.body->complex;
    theirs.conjoin(partial_[product.selector]);
    if (!complex.includes(theirs)) return true;
  }
  return false;
}

void Star::tell(Row negative, Step& step) {
  step = {cases_.positions()[negative], partial_};
  for (const StarMember& member : next_) step.kept.push_back(member.body->complex);
  while (const std::optional<StarMember> member = next_unabsorbed(negative)) {
    step.trimmed.push_back(member->body->complex);
    if (!std::ranges::contains(members_, member->body, &StarMember::body))
      spare_.push_back(member->body);
  }
}

CoveringComplex* Star::spare_body() {
  if (spare_.empty()) return &bodies_.emplace_back();
  CoveringComplex* const body = spare_.back();
  spare_.pop_back();
  return body;
}

}  // namespace aq
