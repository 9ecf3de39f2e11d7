#include "induce/lem2/rule.hpp"

#include <algorithm>
#include <utility>

namespace aq {
namespace {

std::size_t side_of(const Selector& selector) {
  return 2 * std::size_t{selector.attribute} + (selector.relation == Relation::at_least ? 1 : 0);
}

}  // namespace

GrowingRule::GrowingRule(const Pairs& pairs, const RowSet& outside)
    : pairs_(pairs),
      inside_(pairs.cases().all() - outside),
      outside_(outside),
      places_(2 * pairs.cases().attribute_count()) {}

void GrowingRule::clear() {
  std::ranges::fill(places_, 0);
  parts_.clear();
  last_useful_ = steps_;
  look_among(outside_, {});
}

void GrowingRule::add(const Pair& pair) {
  std::size_t& place = places_[side_of(pair.selector)];
  if (place == 0) {
    parts_.emplace_back();
    place = parts_.size();
  }
  parts_[place - 1] = {pair, ++steps_};
  if (!matches_negative()) return;
  last_useful_ = steps_;
  exclude(pair, outside_, parts_);
}

/// Moves on if `pair`, the newest of `parts`, excludes the present one of `negatives`.
void GrowingRule::exclude(const Pair& pair, const SparseRows& negatives, std::span<Part> parts) {
  const Selector& selector = pair.selector;
  if (!pair.members.empty()) {
    pairs_.narrow(negatives, pair, rare_negatives_);
    look_among(rare_negatives_, parts);
  } else if (const AttributeBlocks& blocks = pairs_.cases().attribute(selector.attribute);
             blocks.has_gapped_cells() || !blocks.satisfies(selector, negative())) {
    find_negative(parts);
  }
}

void GrowingRule::look_among(const SparseRows& negatives, std::span<Part> parts) {
  negatives_ = negatives.chunks();
  unexcluded_ = negatives_.empty() ? 0 : negatives_.front().bits;
  if (matches_negative()) find_negative(parts);
}

void GrowingRule::look_up(Part& part) const {
  if (part.block.words != nullptr) return;
  const AttributeBlocks& blocks = pairs_.cases().attribute(part.pair.selector.attribute);
  part.block = blocks.block(part.pair.selector);
  part.hull = Hull(blocks, part.pair.selector, part.block);
}

/// The latest parts go first, as they tend to have the smallest blocks. Only the few cases in all
/// the hulls are tested one by one.
void GrowingRule::find_negative(std::span<Part> parts) {
  for (Part& part : parts) look_up(part);
  for (Word bits = unexcluded_;; bits = negatives_.front().bits) {
    const std::size_t index = negatives_.front().index;
    for (auto part = parts.rbegin(); part != parts.rend() && bits != 0; ++part) {
      bits &= part->hull.word(index);
    }
    for (auto part = parts.rbegin(); bits != 0 && part != parts.rend(); ++part) {
      if (part->block.is_exact()) continue;
      const Selector& selector = part->pair.selector;
      bits =
          pairs_.cases().attribute(selector.attribute).filter(selector, part->block, bits, index);
    }
    if (bits != 0 && pairs_.has_gapped_cells()) bits = within_intervals(parts, bits, index);
    unexcluded_ = bits;
    if (bits != 0 || negatives_.size() == 1) return;
    negatives_ = negatives_.subspan(1);
  }
}

/// An attribute-concept cell may be in the blocks of both sides of an interval that holds none of
/// its values. Keeps those of `bits` that are in the intervals themselves.
Word GrowingRule::within_intervals(std::span<const Part> parts, Word bits,
                                   std::size_t index) const {
  for (const Part& lower : parts) {
    const Selector& from = lower.pair.selector;
    if (from.relation != Relation::at_least) continue;
    for (const Part& upper : parts) {
      const Selector& to = upper.pair.selector;
      if (to.relation != Relation::at_most || to.attribute != from.attribute) continue;
      const Selector interval = {from.attribute, Relation::between, from.code, to.code};
      const AttributeBlocks& blocks = pairs_.cases().attribute(from.attribute);
      bits = blocks.filter(interval, blocks.block(interval), bits, index);
    }
  }
  return bits;
}

/// The pair that excluded the last negative is needed, and those after it are not. So it is moved
/// to the front, and the pairs before it are added again to find the next that is needed.
std::optional<Clause> GrowingRule::minimise(std::vector<Selector>& dropped) {
  std::ranges::sort(parts_, {}, &Part::step);
  std::size_t enough =
      std::ranges::upper_bound(parts_, last_useful_, {}, &Part::step) - parts_.begin();
  dropped.clear();
  spares_.clear();
  if (outside_.empty()) return clause();
  for (std::size_t kept = 0;;) {
    for (; parts_.size() > enough; parts_.pop_back()) {
      dropped.push_back(parts_.back().pair.selector);
      if (parts_.back().step <= unordered_) spares_.push_back(parts_.back());
    }
    if (kept == enough) return depends_on_order() ? std::nullopt : std::optional(clause());
    std::rotate(parts_.begin() + kept, parts_.end() - 1, parts_.end());
    narrow_roughly(kept == 0 ? outside_ : narrowed_, parts_[kept]);
    enough = ++kept;
    look_among(narrowed_, std::span(parts_).first(kept));
    while (matches_negative()) {
      ++enough;
      exclude(parts_[enough - 1].pair, narrowed_, std::span(parts_).first(enough));
    }
  }
}

/// Whether the unordered pairs that were dropped could stand in for one that was kept.
bool GrowingRule::depends_on_order() {
  if (spares_.empty()) return false;
  spares_.insert(spares_.end(), parts_.begin(), parts_.end());
  for (Part& part : std::span(spares_).last(parts_.size())) {
    if (part.step > unordered_) continue;
    std::swap(part, spares_.front());
    look_among(outside_, std::span(spares_).subspan(1));
    if (!matches_negative()) return true;
    std::swap(part, spares_.front());
  }
  return false;
}

/// Into `narrowed_`, which may be the source.
void GrowingRule::narrow_roughly(const SparseRows& source, Part& part) {
  look_up(part);
  if (part.pair.members.empty()) return part.hull.narrow(source, narrowed_);
  pairs_.narrow(source, part.pair, scratch_);
  std::swap(narrowed_, scratch_);
}

Clause GrowingRule::clause() {
  const TrainingSet& cases = pairs_.cases();
  Complex complex;
  const SparseRows* matched = &inside_;
  for (Part& part : parts_) {
    complex.conjoin(part.pair.selector);
    narrow_roughly(*std::exchange(matched, &narrowed_), part);
  }
  for (const Part& part : parts_) {
    if (!part.block.is_exact()) cases.narrow(narrowed_, part.pair.selector, part.block, narrowed_);
  }
  Clause clause{merge_selectors(cases, complex)};
  clause.matched.append(*matched);
  return clause;
}

}  // namespace aq
