#pragma once

#include <bit>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "induce/cases/term.hpp"
#include "induce/lem2/pairs.hpp"

namespace aq {

/// The pairs of a rule that LEM2 is growing. It knows one negative that the rule still matches, and
/// looks for the next only when a pair excludes that one.
class GrowingRule {
 public:
  /// `outside` holds the cases that no rule may match.
  GrowingRule(const Pairs& pairs, const RowSet& outside);

  void clear();
  /// A cut replaces an earlier one on its side, which it implies.
  void add(const Pair& pair);
  /// The pairs so far may have come in any order.
  void forget_order() { unordered_ = steps_; }
  bool empty() const { return parts_.empty(); }
  bool matches_negative() const { return unexcluded_ != 0; }
  /// One of the negatives that it matches, or any case if there is none.
  Row negative() const {
    if (!matches_negative()) return 0;
    return negatives_.front().index * word_bits + std::countr_zero(unexcluded_);
  }

  /// Drops, from the last added to the first, each pair that the others make needless, and lists
  /// those in `dropped`. The last pair always stays. The rule must match no negative, and is
  /// used up. Returns nothing if an order that was forgotten might have given another rule.
  std::optional<Clause> minimise(std::vector<Selector>& dropped);

 private:
  struct Part {
    Pair pair;
    std::size_t step = 0;
    /// Looked up when first needed: most cuts are replaced before that.
    Block block;
    Hull hull;
  };

  void look_among(const SparseRows& negatives, std::span<Part> parts);
  void exclude(const Pair& pair, const SparseRows& negatives, std::span<Part> parts);
  void find_negative(std::span<Part> parts);
  Word within_intervals(std::span<const Part> parts, Word bits, std::size_t index) const;
  void look_up(Part& part) const;
  void narrow_roughly(const SparseRows& source, Part& part);
  bool depends_on_order();
  Clause clause();

  const Pairs& pairs_;
  const SparseRows inside_;
  const SparseRows outside_;
  std::vector<Part> parts_;
  /// For each attribute's two sides, one more than the index of its part, or 0.
  std::vector<std::size_t> places_;
  std::size_t steps_ = 0;
  /// The last step at which the rule still matched a negative.
  std::size_t last_useful_ = 0;
  /// The last step whose order is forgotten, and the parts up to it that were dropped.
  std::size_t unordered_ = 0;
  std::vector<Part> spares_;

  /// The words of negatives not yet excluded. The rule matches the lowest bit of `unexcluded_`,
  /// which is what is left of the first word.
  std::span<const SparseRows::Chunk> negatives_;
  Word unexcluded_ = 0;
  SparseRows rare_negatives_;

  SparseRows narrowed_;
  SparseRows scratch_;
};

}  // namespace aq
