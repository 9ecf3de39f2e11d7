#include "induce/partial_star.hpp"

#include <algorithm>

namespace aq {

std::vector<Selector> selectors_of_cell(const AttributeBlocks& blocks, std::uint32_t attribute,
                                        Code code) {
  if (!blocks.is_known(code)) {
    if (blocks.missing_kind(code) != Missing::plain) return {};
    return {{attribute, Relation::missing}};
  }
  if (!blocks.is_ordered()) return {{attribute, Relation::equal, code}};
  return {{attribute, Relation::at_most, code}, {attribute, Relation::at_least, code}};
}

PartialStar::PartialStar(const TrainingSet& cases)
    : cases_(cases),
      selectors_(std::max<std::size_t>(2, most_thresholds) * cases.attribute_count()),
      blocks_(selectors_.size()),
      bitsets_(selectors_.size()) {}

void PartialStar::build(std::span<const Code> seed, Row negative) {
  clear();
  for (std::uint32_t attribute = 0; attribute < seed.size(); ++attribute) {
    const Code other = cases_.attribute(attribute).code(negative);
    if (other != seed[attribute]) add_most_general(attribute, seed[attribute], other, negative);
  }
}

void PartialStar::build_with_alternatives(std::span<const Code> seed, Row negative,
                                          std::size_t thresholds, Word attributes) {
  clear();
  for (std::uint32_t attribute = 0; attribute < seed.size(); ++attribute) {
    if ((attributes & bit_of(attribute)) == 0) continue;
    const AttributeBlocks& blocks = cases_.attribute(attribute);
    const Code own = seed[attribute];
    const Code other = blocks.code(negative);
    if (other == own) continue;
    if (!blocks.is_known(own) || !blocks.is_known(other)) {
      add_most_general(attribute, own, other, negative);
    } else if (blocks.is_ordered()) {
      add_thresholds(attribute, own, other, thresholds);
    } else {
      // Excluding rare values one by one would take a step for each negative.
      if (blocks.value_count() > 2 && !blocks.shares_bin(other)) {
        add({attribute, Relation::unequal, other});
      }
      add({attribute, Relation::equal, own});
    }
  }
}

void PartialStar::add_most_general(std::uint32_t attribute, Code seed, Code other, Row negative) {
  const AttributeBlocks& blocks = cases_.attribute(attribute);
  if (blocks.is_known(seed) && blocks.is_known(other)) {
    if (!blocks.is_ordered()) return add({attribute, Relation::unequal, other});
    return add(seed < other ? Selector{attribute, Relation::at_most, other - 1}
                            : Selector{attribute, Relation::at_least, other + 1});
  }
  if (blocks.is_known(seed) && blocks.missing_kind(other) == Missing::plain) {
    return add({attribute, Relation::known});
  }
  // LERS has no test for missing values: only the seed's own value can exclude one.
  for (const Selector& selector : selectors_of_cell(blocks, attribute, seed)) {
    if (!blocks.satisfies(selector, negative)) add(selector);
  }
}

void PartialStar::add_thresholds(std::uint32_t attribute, Code seed, Code other, std::size_t most) {
  const AttributeBlocks& blocks = cases_.attribute(attribute);
  const std::size_t own_bin = blocks.bin_of(seed);
  const std::size_t other_bin = blocks.bin_of(other);
  if (own_bin == other_bin) {
    add({attribute, seed < other ? Relation::at_most : Relation::at_least,
         seed < other ? other - 1 : other + 1});
    return;
  }
  const std::size_t edges = own_bin < other_bin ? other_bin - own_bin : own_bin - other_bin;
  const std::size_t taken = std::min(edges, most);
  for (std::size_t i = taken; i-- > 0;) {
    const std::size_t margin = (i * edges + edges / 2) / taken;
    if (own_bin < other_bin) {
      add(blocks.up_to_bin(own_bin + margin), blocks.block_up_to_bin(own_bin + margin));
    } else {
      add(blocks.from_bin(own_bin - margin), blocks.block_from_bin(own_bin - margin));
    }
  }
}

void PartialStar::clear() {
  size_ = 0;
  inexact_.clear();
}

void PartialStar::add(const Selector& selector) {
  add(selector, cases_.attribute(selector.attribute).block(selector));
}

void PartialStar::add(const Selector& selector, const Block& block) {
  if (!block.is_exact()) inexact_.push_back(size_);
  selectors_[size_] = selector;
  blocks_[size_] = block;
  bitsets_[size_++] = block.words;
}

void PartialStar::count(const SparseRows& cases, std::vector<std::uint32_t>& counts) {
  if (counts.size() < size_) counts.resize(selectors_.size());
  cases.count_common({bitsets_.data(), size_}, counts);
  const auto total = static_cast<std::uint32_t>(cases.count());
  for (std::size_t i = 0; i < size_; ++i)
    counts[i] = blocks_[i].flip != 0 ? total - counts[i] : counts[i];
  for (const std::size_t i : inexact_) {
    cases_.narrow(cases, selectors_[i], blocks_[i], scratch_);
    counts[i] = static_cast<std::uint32_t>(scratch_.count());
  }
}

}  // namespace aq
