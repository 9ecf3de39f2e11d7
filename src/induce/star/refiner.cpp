#include "induce/star/refiner.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <utility>

#include "aq/core/parallel.hpp"

namespace aq {

Clause Refiner::refine(std::vector<Term> terms, const SparseRows& positives,
                       const SparseRows& negatives) {
  return reviser_.revise(std::move(terms), [&](Term& term) {
    reviser_.select(negatives, negatives_);
    if (negatives_.empty()) return false;
    const AttributeBlocks& blocks = cases_.attribute(term.attribute);
    if (term.kind != Term::Kind::missing && blocks.value_count() > 2 && !blocks.has_wild_cells()) {
      reviser_.select(positives, positives_);
      refit(term);
    }
    return true;
  });
}

void Refiner::refit(Term& term) {
  const AttributeBlocks& blocks = cases_.attribute(term.attribute);
  const std::size_t words = positives_.chunks().size() + negatives_.chunks().size();
  const bool by_blocks = blocks.is_regular() && blocks.value_count() == blocks.bin_count() &&
                         blocks.bin_count() * words < 8 * (positives_.count() + negatives_.count());
  tallies_.clear();
  by_blocks ? tally_by_blocks(blocks) : tally_by_cases(blocks);
  blocks.is_ordered() ? refit_range(term, blocks) : refit_values(term);
}

/// For an attribute whose every value has a bin.
void Refiner::tally_by_blocks(const AttributeBlocks& blocks) {
  std::array<std::uint32_t, 4> p;
  std::array<std::uint32_t, 4> n;
  Tally below;
  for (std::size_t first = 1; first <= blocks.bin_count(); first += 4) {
    std::array<const Word*, 4> bitsets;
    for (std::size_t i = 0; i < 4; ++i)
      bitsets[i] = blocks.bitset(std::min(first + i, blocks.bin_count()));
    positives_.count_common(bitsets, p.data());
    negatives_.count_common(bitsets, n.data());
    for (std::size_t i = 0; i < 4 && first + i <= blocks.bin_count(); ++i) {
      const Tally one = {blocks.first_code(first + i), p[i] - below.p, n[i] - below.n};
      if (one.p + one.n > 0) tallies_.push_back(one);
      if (blocks.is_ordered()) below += one;
    }
  }
}

void Refiner::tally_by_cases(const AttributeBlocks& blocks) {
  const std::size_t codes = blocks.column().levels() + missing_kinds;
  const auto count_side = [&](std::size_t side) {
    if (counts_[side].size() < codes) {
      counts_[side].resize(codes);
      seen_[side].resize(words_for(codes));
    }
    blocks.column().with_codes(
        [&, counts = counts_[side].data(), seen = seen_[side].data()](const auto* cells) {
          (side == 0 ? positives_ : negatives_).for_each([&](Row position) {
            const std::size_t code = cells[cases_.table_row(position)];
            ++counts[code];
            seen[code / word_bits] |= bit_of(code);
          });
        });
  };
  parallel_for(2, std::ref(count_side),
               4 * std::min(positives_.count(), negatives_.count()) > cases_for_threads);
  for (std::size_t index = 0; index < words_for(codes); ++index) {
    const Word seen = std::exchange(seen_[0][index], 0) | std::exchange(seen_[1][index], 0);
    for_each_bit(seen, index, [&](Code code) {
      const Tally one = {code, std::exchange(counts_[0][code], 0),
                         std::exchange(counts_[1][code], 0)};
      if (blocks.is_known(code)) tallies_.push_back(one);
    });
  }
}

/// Widens the range up to the nearest negative on each side.
void Refiner::refit_range(Term& term, const AttributeBlocks& blocks) const {
  std::size_t first =
      std::ranges::lower_bound(tallies_, term.low, {}, &Tally::code) - tallies_.begin();
  std::size_t last = first;
  while (last < tallies_.size() && tallies_[last].n == 0) ++last;
  while (first > 0 && tallies_[first - 1].n == 0) --first;
  const auto middle = [&](std::size_t upper) {
    return middle_code(blocks.column(), tallies_[upper - 1].code, tallies_[upper].code);
  };
  term.low = first == 0 ? 0 : middle(first) + 1;
  term.high = last == tallies_.size() ? Term::unbounded : middle(last);
}

/// Takes every value without a negative. Values that no case here has stay on the side that the
/// term does not list.
void Refiner::refit_values(Term& term) const {
  term.values.clear();
  for (const Tally& tally : tallies_) {
    if ((tally.n == 0) == (term.kind == Term::Kind::one_of)) term.values.push_back(tally.code);
  }
}

}  // namespace aq
