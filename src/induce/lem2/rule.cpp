#include "induce/lem2/rule.hpp"

#include <algorithm>
#include <bit>

namespace aq {
namespace {

std::size_t side_of(const Selector& selector) {
  return 2 * std::size_t{selector.attribute} + (selector.relation == Relation::at_least ? 1 : 0);
}

}  // namespace

GrowingRule::GrowingRule(const Pairs& pairs, const RowSet& outside)
    : pairs_(pairs),
      everything_(pairs.cases().all()),
      outside_(outside),
      places_(2 * pairs.cases().attribute_count()) {}

void GrowingRule::clear() {
  for (const Part& part : parts_) places_[side_of(part.pair.selector)] = 0;
  parts_.clear();
  look_among(outside_);
}

void GrowingRule::add(const Pair& pair) {
  std::size_t& place = places_[side_of(pair.selector)];
  if (place == 0) {
    parts_.emplace_back();
    place = parts_.size();
  }
  parts_[place - 1] = {pair, ++steps_};
  if (!matches_negative()) return;
  if (!pair.members.empty()) {
    pairs_.narrow(outside_, pair, rare_negatives_);
    return look_among(rare_negatives_);
  }
  const Row negative = negatives_.front().index * word_bits + std::countr_zero(unexcluded_);
  if (!pairs_.cases().attribute(pair.selector.attribute).satisfies(pair.selector, negative)) {
    find_negative();
  }
}

void GrowingRule::look_among(const SparseRows& negatives) {
  negatives_ = negatives.chunks();
  unexcluded_ = negatives_.empty() ? 0 : negatives_.front().bits;
  if (matches_negative()) find_negative();
}

void GrowingRule::find_negative() {
  const TrainingSet& cases = pairs_.cases();
  for (Part& part : parts_) {
    if (part.block.words != nullptr) continue;
    part.block = cases.attribute(part.pair.selector.attribute).block(part.pair.selector);
  }
  for (Word bits = unexcluded_;; bits = negatives_.front().bits) {
    const std::size_t index = negatives_.front().index;
    for (auto part = parts_.rbegin(); part != parts_.rend() && bits != 0; ++part) {
      const Block& block = part->block;
      const Selector& selector = part->pair.selector;
      bits = block.is_exact()
                 ? bits & (block.words[index] ^ block.flip)
                 : cases.attribute(selector.attribute).filter(selector, block, bits, index);
    }
    unexcluded_ = bits;
    if (bits != 0 || negatives_.size() == 1) return;
    negatives_ = negatives_.subspan(1);
  }
}

Clause GrowingRule::minimise(std::vector<Selector>& dropped) {
  std::ranges::sort(parts_, std::greater{}, &Part::step);
  if (earlier_.size() < parts_.size()) earlier_.resize(parts_.size());
  const auto earlier = [this](std::size_t i) -> const SparseRows& {
    return i + 1 == parts_.size() ? outside_ : earlier_[i];
  };
  for (std::size_t i = parts_.size(); i-- > 1;) {
    pairs_.narrow(earlier(i), parts_[i].pair, earlier_[i - 1]);
  }
  dropped.clear();
  kept_.clear();
  for (std::size_t i = 0; i < parts_.size(); ++i) {
    const bool is_alone = kept_.empty() || earlier(i).empty();
    if (!is_alone) narrow_by_kept(earlier(i));
    if ((is_alone ? earlier(i) : narrowed_).empty()) {
      dropped.push_back(parts_[i].pair.selector);
    } else {
      kept_.push_back(&parts_[i].pair);
    }
  }
  Complex complex;
  for (const Pair* pair : kept_) complex.conjoin(pair->selector);
  if (!kept_.empty()) narrow_by_kept(everything_);
  Clause clause{merge_selectors(pairs_.cases(), complex)};
  clause.matched.assign_common(kept_.empty() ? everything_ : narrowed_,
                               pairs_.cases().all().words().data(), 0);
  return clause;
}

/// Into `narrowed_`, by the latest pair first: it tends to have the smallest block.
void GrowingRule::narrow_by_kept(const SparseRows& source) {
  pairs_.narrow(source, *kept_.front(), narrowed_);
  for (auto pair = kept_.begin() + 1; pair != kept_.end() && !narrowed_.empty(); ++pair) {
    pairs_.narrow(narrowed_, **pair, scratch_);
    std::swap(narrowed_, scratch_);
  }
}

}  // namespace aq
