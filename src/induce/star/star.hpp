#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "aq/core/monitor.hpp"
#include "induce/cases/case_list.hpp"
#include "induce/star/conjunction.hpp"

namespace aq {

/// The textbook's star: the complexes that cover a seed and none of the negatives. It draws nothing
/// at random. One object serves many seeds, and reuses its memory.
class Star {
 public:
  /// What one negative did to the star. Complexes are best first.
  struct Step {
    Row negative;
    std::vector<Selector> partial_star;
    /// Of the complexes that absorption left, those that trimming kept and those that it dropped.
    std::vector<Complex> kept;
    std::vector<Complex> trimmed;
  };
  using Observer = std::function<void(const Step&)>;

  /// `negatives` are numbers in `cases`, whose order they are taken in. A `maxstar` of 0 is
  /// unlimited. The references must outlive this.
  Star(const CaseList& cases, const SparseRows& negatives, std::size_t maxstar,
       const Monitor& monitor);

  /// The star's best complex, valid until the next call. `seed` holds codes, which must tell it
  /// from every negative. `uncovered` are numbers in the list of `positives`.
  const Complex& best_complex(std::span<const Code> seed, ListBlocks& positives,
                              const SparseRows& uncovered, const Observer& observer = {});

 private:
  void turn_to(Word negatives, std::size_t index);
  Word covered_negatives() const;
  void make_partial_star(std::span<const Code> seed, Row negative);
  void multiply(Row negative, ListBlocks& positives, Step* step);
  std::optional<StarMember> next_unabsorbed(Row negative);
  bool is_absorbed(const StarMember& candidate, Product product, Row negative) const;
  void tell(Row negative, Step& step);
  CoveringComplex* spare_body();

  const CaseList& cases_;
  const SparseRows& negatives_;
  std::size_t maxstar_;
  const Monitor& monitor_;

  std::vector<StarMember> members_;
  std::vector<StarMember> next_;
  std::vector<Selector> partial_;
  std::span<const Word* const> blocks_;
  Conjunction conjunction_;

  std::deque<CoveringComplex> bodies_;
  std::vector<CoveringComplex*> spare_;
};

}  // namespace aq
