#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "induce/cases/term_cases.hpp"

namespace aq {

/// Turns a complex into a rule. The star chose each selector against single negatives, before it
/// knew the later ones; here each term is chosen again, given the others.
class Refiner {
 public:
  explicit Refiner(const TrainingSet& cases) : cases_(cases), reviser_(cases) {}

  /// Drops the needless terms, gives each other its best range or values, and centres thresholds in
  /// the gap between the nearest cases. The rule only ever grows.
  Clause refine(std::vector<Term> terms, const SparseRows& positives, const SparseRows& negatives);

 private:
  /// The positives and negatives that have one code.
  struct Tally {
    Code code = 0;
    std::uint32_t p = 0;
    std::uint32_t n = 0;

    Tally& operator+=(const Tally& other) {
      p += other.p;
      n += other.n;
      return *this;
    }
  };

  void refit(Term& term);
  void tally_by_blocks(const AttributeBlocks& blocks);
  void tally_by_cases(const AttributeBlocks& blocks);
  void refit_range(Term& term, const AttributeBlocks& blocks) const;
  void refit_values(Term& term) const;

  const TrainingSet& cases_;

  TermReviser reviser_;
  /// The cases that satisfy all the terms but the one in hand.
  SparseRows positives_;
  SparseRows negatives_;

  /// For positives and for negatives: the cases of each code, and the codes that have any. All 0
  /// between uses.
  std::array<std::vector<std::uint32_t>, 2> counts_;
  std::array<std::vector<Word>, 2> seen_;
  /// Known codes only, ascending.
  std::vector<Tally> tallies_;
};

}  // namespace aq
