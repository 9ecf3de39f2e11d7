#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "aq/rules/matcher.hpp"
#include "aq/rules/voting.hpp"

namespace aq {

/// Adds up an additive model's votes for a block of rows. Its rules match many rows each, so a pass
/// over the block for each rule beats a list of rules for each row.
class WeightSums {
 public:
  static constexpr std::size_t heaviest_count = 3;

  /// What the rules gave the rows of one block.
  struct Totals {
    /// By class and then by row.
    std::vector<std::array<Vote, RowBits::capacity>> sums;
    /// The rows that at least one rule matches, at least two, and so on.
    std::array<RowBits, heaviest_count> matched;
    std::array<std::array<std::uint32_t, heaviest_count>, RowBits::capacity> rules;

    /// The matching rules with the largest votes, of either sign; of equals, the earlier.
    std::span<const std::uint32_t> heaviest(std::size_t row) const;
  };

  /// A rule's vote, in steps.
  struct Term {
    std::uint32_t rule = 0;
    Code decision = 0;
    Vote steps = 0;
  };

  WeightSums() = default;
  WeightSums(const RuleSet& rules, const Votes& votes);

  void add_up(const Matcher::Block& block, Totals& totals) const;

 private:
  std::size_t classes_ = 0;
  /// The greatest common divisor of the votes.
  Vote step_ = 1;
  /// The heaviest first.
  std::vector<Term> terms_;
  /// The terms before the first of these are too large for 16 bits. Between two, every sum fits.
  std::vector<std::size_t> run_starts_;
  /// The same runs, each by the length of its rules, so that the processor foresees their ends.
  std::vector<Term> by_length_;
};

}  // namespace aq
