#pragma once

#include <bit>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "induce/cases/selector.hpp"

namespace aq {

/// A conjunction of selectors, in the order of their choice, none of which implies another.
class Complex {
 public:
  const std::vector<Selector>& selectors() const { return selectors_; }
  /// The attributes tested, which is the number of conditions in its rule.
  std::size_t attribute_count() const { return attribute_count_; }
  bool tests(std::uint32_t attribute) const {
    const bool may = ((signature_ >> (attribute % 64)) & 1U) != 0;
    return is_wide_ && may ? has_selector_on(attribute) : may && attribute < 64;
  }

  void clear();
  void conjoin(const Selector& selector);

  /// Whether it is at least as general as `other`, and so absorbs it.
  bool includes(const Complex& other) const {
    return (signature_ & ~other.signature_) == 0 && is_implied_by(other);
  }

  /// Whether it has fewer attributes or, with as many, earlier columns.
  bool is_simpler_than(const Complex& other) const;

 private:
  bool has_selector_on(std::uint32_t attribute) const;
  bool is_implied_by(const Complex& other) const;
  friend struct Columns;

  /// Bit `attribute % 64` of each selector: settles most questions without a look at them.
  std::uint64_t signature_ = 0;
  /// Whether an attribute from 64 up has made the signature ambiguous.
  bool is_wide_ = false;
  std::size_t attribute_count_ = 0;
  std::vector<Selector> selectors_;
};

/// The attributes that a complex tests, with perhaps one more. Of two such sets, the lesser has the
/// earliest column that the other lacks.
struct Columns {
  static constexpr std::uint32_t none = ~std::uint32_t{0};

  const Complex& complex;
  std::uint32_t added = none;

  std::strong_ordering operator<=>(const Columns& other) const {
    if (is_wide() || other.is_wide()) return first_beyond(other) <=> other.first_beyond(*this);
    return std::countr_zero(bits() & ~other.bits()) <=> std::countr_zero(other.bits() & ~bits());
  }

 private:
  bool is_wide() const { return complex.is_wide_ || (added != none && added >= 64); }
  std::uint64_t bits() const {
    return complex.signature_ | (added == none ? 0 : std::uint64_t{1} << added);
  }
  std::uint32_t first_beyond(const Columns& other) const;
};

/// A member of a star times a selector of the partial star, by their places.
struct Product {
  static constexpr std::uint32_t unchanged = ~std::uint32_t{0};

  std::uint32_t member = 0;
  std::uint32_t selector = unchanged;
};

/// Throws a DataError if a star with this many complexes, each with a set of this many cases, would
/// take too much time or memory.
void check_star_size(std::size_t complexes, std::size_t cases);

}  // namespace aq
