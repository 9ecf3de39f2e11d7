#include "induce/star/refiner.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <tuple>
#include <utility>

#include "aq/core/parallel.hpp"

namespace aq {
namespace {

/// Of a condition's price: for a range's second end, and for each listed value after the first.
constexpr float second_end_price = 0.5F;
constexpr float value_price = 0.3F;

}  // namespace

Clause Refiner::refine(std::vector<Term> terms, const SparseRows& positives,
                       const SparseRows& negatives, const Preference& preference) {
  preference_ = preference;
  conditions_ = terms.size();
  return reviser_.revise(std::move(terms), [&](Term& term) {
    reviser_.select(negatives, negatives_);
    if (!negatives_.empty()) reviser_.select(positives, positives_);
    const bool is_needed = !negatives_.empty() && refit(term);
    if (!is_needed) --conditions_;
    return is_needed;
  });
}

/// Returns whether the term is needed.
bool Refiner::refit(Term& term) {
  const AttributeBlocks& blocks = cases_.attribute(term.attribute);
  const float without =
      preference_.quality(positives_.count(), negatives_.count(), conditions_ - 1);
  // A group was chosen on all the cases; a sample has too few of each value to improve on it.
  const bool is_settled = term.values.size() > Term::few_values && !preference_.is_exact();
  if (term.kind != Term::Kind::missing && blocks.value_count() > 2 && !blocks.has_wild_cells() &&
      !is_settled) {
    const std::size_t words = positives_.chunks().size() + negatives_.chunks().size();
    const bool by_blocks =
        blocks.is_regular() && blocks.value_count() == blocks.bin_count() &&
        blocks.bin_count() * words < 8 * (positives_.count() + negatives_.count());
    tallies_.clear();
    by_blocks ? tally_by_blocks(blocks) : tally_by_cases(blocks);
    return (blocks.is_ordered() ? refit_range(term, blocks) : refit_values(term)) > without;
  }
  if (preference_.is_exact()) return true;
  matched_ = cases_.all();
  narrow(cases_, matched_, term);
  return preference_.quality(positives_.count_common(matched_), negatives_.count_common(matched_),
                             conditions_) > without;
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
      const Tally one = {code, static_cast<float>(std::exchange(counts_[0][code], 0)),
                         static_cast<float>(std::exchange(counts_[1][code], 0))};
      if (blocks.is_known(code)) tallies_.push_back(one);
    });
  }
}

/// Moves the upper end with the lower fixed, then the lower. Ties go to the wider range.
float Refiner::refit_range(Term& term, const AttributeBlocks& blocks) const {
  const auto quality = [this](const Tally& sum, bool has_two_ends) {
    return preference_.quality(sum.p, sum.n, conditions_) -
           (has_two_ends ? preference_.price * second_end_price : 0);
  };
  std::size_t first =
      std::ranges::lower_bound(tallies_, term.low, {}, &Tally::code) - tallies_.begin();
  std::size_t last = first;
  float best = Preference::unacceptable;
  Tally sum;
  for (std::size_t i = first; i < tallies_.size(); ++i) {
    const float value = quality(sum += tallies_[i], first > 0 && i + 1 < tallies_.size());
    if (value >= best && value > Preference::unacceptable)
      std::tie(best, last) = std::pair(value, i + 1);
  }
  if (last == first) return best;
  sum = {};
  for (std::size_t i = last; i-- > 0;) {
    const float value = quality(sum += tallies_[i], i > 0 && last < tallies_.size());
    if (value >= best) std::tie(best, first) = std::pair(value, i);
  }
  const auto middle = [&](std::size_t upper) {
    return middle_code(blocks.column(), tallies_[upper - 1].code, tallies_[upper].code);
  };
  term.low = first == 0 ? 0 : middle(first) + 1;
  term.high = last == tallies_.size() ? Term::unbounded : middle(last);
  return best;
}

/// Takes values from the most precise down. Values that no case here has stay on the side that the
/// term does not list.
float Refiner::refit_values(Term& term) {
  const float m = preference_.is_exact() ? 0 : 1;
  for (Tally& t : tallies_) t.precision = (t.p + m * preference_.prior()) / (t.p + t.n + m);
  std::ranges::sort(tallies_, std::greater{}, &Tally::precision);
  float best = Preference::unacceptable;
  std::size_t taken = 0;
  Tally sum;
  for (std::size_t i = 0; i < tallies_.size(); ++i) {
    sum += tallies_[i];
    // Equal values stay together: the order of their codes depends on rows outside the training
    // set.
    if (i + 1 < tallies_.size() && tallies_[i + 1].precision == tallies_[i].precision) continue;
    const std::size_t listed = std::max<std::size_t>(1, std::min(i + 1, tallies_.size() - i - 1));
    const float value = preference_.quality(sum.p, sum.n, conditions_) -
                        preference_.price * value_price * static_cast<float>(listed - 1);
    if (value > best) std::tie(best, taken) = std::pair(value, i + 1);
  }
  if (taken == 0) return best;
  const std::span<const Tally> all = tallies_;
  term.values.clear();
  for (const Tally& t : term.kind == Term::Kind::one_of ? all.first(taken) : all.subspan(taken)) {
    term.values.push_back(t.code);
  }
  std::sort(term.values.begin(), term.values.end());
  return best;
}

}  // namespace aq
