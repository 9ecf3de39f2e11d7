#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "aq/core/row_set.hpp"
#include "induce/star/complex.hpp"

namespace aq {

/// A complex of the textbook's star, with the uncovered positives that it covers.
struct CoveringComplex {
  Complex complex;
  SparseRows positives;
};

/// A star holds these best first. They are light, since every step goes through them all.
struct StarMember {
  CoveringComplex* body;
  /// As of `body`.
  std::size_t positives;
  /// Its bits include those of every complex that includes it.
  Word signature;
  /// Those that it covers among the 64 cases in hand.
  Word negatives;
};

/// A star times a partial star, multiplied out on demand and best first: the most uncovered
/// positives, then the fewest attributes, then the earliest columns. What still ties comes in the
/// order of the members, and of the selectors. Most products are counted, but never made.
class Conjunction {
 public:
  /// `blocks` has the positives that satisfy each selector. A member without the bit `negative`
  /// stays unchanged, for it would absorb its own products.
  void start(std::span<const StarMember> star, std::span<const Selector> partial,
             std::span<const Word* const> blocks, Word negative);

  std::optional<Product> take_best();

 private:
  struct Ranked {
    /// Higher is better: the positives, above the complement of the attributes.
    std::uint64_t rank;
    Product product;
    /// Where its member's products start in `keys_`.
    std::size_t keys;
  };

  bool is_better(const Ranked& a, const Ranked& b) const;
  void multiply(std::uint32_t member);
  void offer_next(std::uint32_t member, std::size_t keys);

  std::span<const StarMember> star_;
  std::span<const Selector> partial_;
  std::span<const Word* const> blocks_;
  Word negative_ = 0;

  /// No product is better than its member, so members are multiplied only as their turn comes.
  std::uint32_t next_member_ = 0;
  /// A heap with the best remaining product of each member multiplied so far.
  std::vector<Ranked> offers_;
  /// What orders the products of one member; 0 once offered. The first `used_keys_` are in use.
  std::vector<std::uint64_t> keys_;
  std::size_t used_keys_ = 0;
  std::vector<std::uint32_t> counts_;
};

}  // namespace aq
