#include "induce/star/alternatives.hpp"

#include <algorithm>

#include "aq/core/parallel.hpp"
#include "induce/star/partial_star.hpp"

namespace aq {
namespace {

constexpr std::size_t words_for_threads = 6'000;

}  // namespace

Alternatives::Alternatives(const TrainingSet& cases)
    : cases_(cases),
      literals_(2 * cases.attribute_count() + group),
      bitsets_(capacity()),
      flips_(capacity()),
      differences_(cases.attribute_count()) {
  made_.reserve(capacity());
}

// Which attributes differ, and which way, is as good as random: hence the few branches.
void Alternatives::build(std::span<const Code> seed, Row negative, const Complex& leader) {
  clear();
  const Row row = cases_.table_row(negative);
  std::size_t count = 0;
  for (std::uint32_t attribute = 0; attribute < seed.size(); ++attribute) {
    const Code other = cases_.attribute(attribute).column().code(row);
    differences_[count] = {attribute, other};
    count += other != seed[attribute] ? 1 : 0;
  }
  const auto differences = std::span(differences_).first(count);
  for (const auto& [attribute, other] : differences)
    add_alternatives(attribute, seed[attribute], other, negative, leader);
  if (size_ == 0) {
    for (const auto& [attribute, other] : differences)
      add_irregular(attribute, seed[attribute], other, negative);
  }
  finish();
}

inline void Alternatives::add_alternatives(std::uint32_t attribute, Code seed, Code other,
                                           Row negative, const Complex& leader) {
  const AttributeBlocks& blocks = cases_.attribute(attribute);
  const auto own_bin = static_cast<std::ptrdiff_t>(blocks.bin_of(seed));
  const auto other_bin = static_cast<std::ptrdiff_t>(blocks.bin_of(other));
  const bool both_known = blocks.is_known(std::max(seed, other));
  if (!blocks.is_regular() || own_bin == other_bin) {
    if (!blocks.is_regular() || leader.tests(attribute))
      add_irregular(attribute, seed, other, negative);
  } else if (!blocks.is_ordered()) {
    add(blocks.literal(other_bin, true),
        blocks.is_known(seed) && (blocks.value_count() > 2 || !both_known));
    add(blocks.literal(own_bin, false));
  } else if (both_known) {
    const std::ptrdiff_t edges = other_bin - own_bin;
    const bool is_above = edges < 0;
    add(blocks.literal(own_bin + 5 * edges / 8, is_above), edges * edges > 1);
    add(blocks.literal(own_bin + edges / 8, is_above));
  } else {
    add(blocks.literal(blocks.bin_count() + 1, blocks.is_known(seed)));
  }
}

/// The alternatives that the blocks do not have ready.
void Alternatives::add_irregular(std::uint32_t attribute, Code seed, Code other, Row negative) {
  const AttributeBlocks& blocks = cases_.attribute(attribute);
  const auto own_bin = static_cast<Code>(blocks.bin_of(seed));
  const auto other_bin = static_cast<Code>(blocks.bin_of(other));
  const bool both_known = blocks.is_known(std::max(seed, other));
  if (!both_known || blocks.is_ordered()) {
    add_most_general(attribute, seed, other, negative);
    if (!both_known || own_bin == other_bin) return;
    const Code edge = blocks.first_code((own_bin + other_bin + 1) / 2);
    return add(seed < other ? Selector{attribute, Relation::at_most, edge - 1}
                            : Selector{attribute, Relation::at_least, edge});
  }
  // Excluding rare values one by one would take a step for each negative; in a group they are few.
  if (!blocks.shares_bin(other) || (own_bin == other_bin && blocks.is_group(own_bin)))
    add({attribute, Relation::unequal, other});
  if (own_bin == other_bin) return add({attribute, Relation::equal, seed});
  if (blocks.is_group(other_bin)) add({attribute, Relation::not_in_group, other_bin});
  add(blocks.is_group(own_bin) ? Selector{attribute, Relation::in_group, own_bin}
                               : Selector{attribute, Relation::equal, seed});
}

void Alternatives::add_most_general(std::uint32_t attribute, Code seed, Code other, Row negative) {
  general_.clear();
  add_partial_star(cases_.attribute(attribute), attribute, seed, other, negative, general_);
  for (const Selector& selector : general_) add(selector);
}

std::size_t Alternatives::twin(std::size_t index) const {
  const auto is_twin = [&](std::size_t other) {
    return other < size_ && selector(other).attribute == selector(index).attribute;
  };
  return index + (is_twin(index + 1) ? 1 : 0) - (is_twin(index - 1) ? 1 : 0);
}

void Alternatives::clear() {
  size_ = 0;
  made_.clear();
  inexact_.clear();
}

void Alternatives::add(const Selector& selector) {
  made_.push_back({cases_.attribute(selector.attribute).block(selector), selector});
  if (!made_.back().block.is_exact()) inexact_.push_back(size_);
  add(made_.back());
}

void Alternatives::finish() {
  for (std::size_t i = 0; i < size_; ++i) {
    bitsets_[i] = literals_[i]->block.words;
    flips_[i] = static_cast<std::int32_t>(literals_[i]->block.flip);
  }
  std::fill_n(bitsets_.begin() + size_, group - 1, cases_.all().words().data());
  std::fill_n(flips_.begin() + size_, group - 1, -1);
}

void Alternatives::estimate(const SparseRows& cases, std::vector<std::int32_t>& counts) {
  if (!is_worth_sampling(cases)) return count(cases, counts);
  sample_.assign_sample(cases, sample_words);
  count(sample_, counts);
  const float scale = static_cast<float>(cases.count()) / static_cast<float>(sample_.count() + 1);
  for (std::size_t i = 0; i < size_; ++i)
    counts[i] = static_cast<std::int32_t>(scale * (counts[i] + 0.5F)) + 1;
}

void Alternatives::count(const SparseRows& cases, std::vector<std::int32_t>& counts) {
  std::int32_t* const out = counts.data();
  const std::int32_t* const flips = flips_.data();
  const std::size_t size = padded_size();
  const std::size_t run = size * cases.chunks().size() < words_for_threads ? size : 16 * group;
  parallel_pass(size, run, [&](std::size_t first, std::size_t last) {
    cases.count_common({bitsets_.data() + first, last - first},
                       reinterpret_cast<std::uint32_t*>(out + first));
  });
  const auto total = static_cast<std::int32_t>(cases.count());
#pragma omp simd simdlen(4)
  for (std::size_t i = 0; i < size; ++i) out[i] += flips[i] & (total - 2 * out[i]);
  for (const std::size_t i : inexact_) {
    cases_.narrow(cases, literals_[i]->selector, literals_[i]->block, scratch_);
    counts[i] = static_cast<std::int32_t>(scratch_.count());
  }
}

}  // namespace aq
