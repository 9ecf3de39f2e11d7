#include "aq/rules/weight_sums.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <functional>
#include <limits>
#include <numeric>

#include "aq/core/dispatch.hpp"
#include "aq/core/order.hpp"

namespace aq {
namespace {

/// A block's rows are read as lanes of 16 bits, and each bit of all the lanes is added at once.
constexpr int short_bits = 16;
constexpr std::size_t lane_count = RowBits::capacity / short_bits;
/// By bit, and then by lane.
using ShortSums = std::array<std::int16_t, RowBits::capacity>;
constexpr Vote largest_short_sum = std::numeric_limits<std::int16_t>::max();

std::size_t short_place(std::size_t row) {
  constexpr std::size_t lane_order = std::endian::native == std::endian::big ? 3 : 0;
  return row % short_bits * lane_count + (row / short_bits ^ lane_order);
}

[[gnu::always_inline]] inline bool has_rows(const RowBits& rows) {
  return (rows.words[0] | rows.words[1] | rows.words[2] | rows.words[3]) != 0;
}

/// Rules come heaviest first, so the first to match a row are its heaviest.
void note_heaviest(std::uint32_t rule, const RowBits& rows, WeightSums::Totals& totals) {
  rows.for_each([&](std::size_t row) {
    const std::size_t place = totals.heaviest(row).size();
    totals.rules[row][place] = rule;
    totals.matched[place].insert(row);
  });
}

AQ_DISPATCHED void add_short_terms(const Matcher::Block& block,
                                   std::span<const WeightSums::Term> terms, ShortSums* sums,
                                   WeightSums::Totals& totals) {
  using Shorts [[gnu::vector_size(sizeof(RowBits))]] = std::int16_t;
  constexpr std::size_t lookahead = 4;
  for (std::size_t i = 0; i < terms.size(); ++i) {
    block.expect(terms[std::min(i + lookahead, terms.size() - 1)].rule);
    const WeightSums::Term& term = terms[i];
    const RowBits rows = block.matching(term.rule);
    if (!has_rows(rows)) continue;
    if (const RowBits wanting = rows - totals.matched.back(); has_rows(wanting))
      note_heaviest(term.rule, wanting, totals);
    const Shorts steps = Shorts{} + static_cast<std::int16_t>(term.steps);
    Shorts bits;
    std::memcpy(&bits, rows.words.data(), sizeof bits);
    std::int16_t* const own = sums[term.decision].data();
#pragma GCC unroll 16
    for (int bit = 0; bit < short_bits; ++bit) {
      Shorts sum;
      std::memcpy(&sum, own + bit * lane_count, sizeof sum);
      sum += (bits << (short_bits - 1 - bit) >> (short_bits - 1)) & steps;
      std::memcpy(own + bit * lane_count, &sum, sizeof sum);
    }
  }
}

}  // namespace

std::span<const std::uint32_t> WeightSums::Totals::heaviest(std::size_t row) const {
  const auto has_row = [row](const RowBits& rows) { return rows.contains(row); };
  return std::span(rules[row]).first(std::ranges::count_if(matched, has_row));
}

WeightSums::WeightSums(const RuleSet& rules, const Votes& votes)
    : classes_(rules.class_sizes.size()), step_(0) {
  for (const RuleVote& vote : votes.rules) step_ = std::gcd(step_, vote.complete);
  step_ = std::max<Vote>(step_, 1);
  terms_.reserve(votes.rules.size());
  for (std::uint32_t i = 0; i < votes.rules.size(); ++i)
    terms_.push_back({i, rules.rules[i].decision, votes.rules[i].complete / step_});
  sort_descending(terms_, [](const Term& term) { return std::abs(term.steps); });

  std::vector<Vote> loads(classes_);
  for (std::size_t i = 0; i < terms_.size(); ++i) {
    const Vote size = std::abs(terms_[i].steps);
    if (size > largest_short_sum) continue;
    if (run_starts_.empty() || loads[terms_[i].decision] + size > largest_short_sum) {
      run_starts_.push_back(i);
      std::ranges::fill(loads, 0);
    }
    loads[terms_[i].decision] += size;
  }
  run_starts_.push_back(terms_.size());

  by_length_ = terms_;
  for (std::size_t run = 0; run + 1 < run_starts_.size(); ++run) {
    const auto first = by_length_.begin() + run_starts_[run];
    std::vector<Term> own(first, by_length_.begin() + run_starts_[run + 1]);
    sort_ascending(own, [&](const Term& term) { return rules.rules[term.rule].conditions.size(); });
    std::ranges::copy(own, first);
  }
}

void WeightSums::add_up(const Matcher::Block& block, Totals& totals) const {
  totals.sums.assign(classes_, {});
  totals.matched = {};
  for (const Term& term : std::span(terms_).first(run_starts_.front())) {
    const RowBits rows = block.matching(term.rule);
    note_heaviest(term.rule, rows - totals.matched.back(), totals);
    rows.for_each([&](std::size_t row) { totals.sums[term.decision][row] += term.steps * step_; });
  }
  std::vector<ShortSums> short_sums;
  for (std::size_t run = 0; run + 1 < run_starts_.size(); ++run) {
    short_sums.assign(classes_, {});
    // The order matters only until every row has its heaviest rules.
    const std::span terms = has_rows(block.loaded() - totals.matched.back()) ? terms_ : by_length_;
    add_short_terms(block, terms.subspan(run_starts_[run], run_starts_[run + 1] - run_starts_[run]),
                    short_sums.data(), totals);
    for (std::size_t code = 0; code < classes_; ++code) {
      for (std::size_t row = 0; row < RowBits::capacity; ++row)
        totals.sums[code][row] += short_sums[code][short_place(row)] * step_;
    }
  }
}

}  // namespace aq
