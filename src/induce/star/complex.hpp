#pragma once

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
  std::uint32_t first_column_beyond(const Complex& other) const;

  /// Bit `attribute % 64` of each selector: settles most questions without a look at them.
  std::uint64_t signature_ = 0;
  /// Whether an attribute from 64 up has made the signature ambiguous.
  bool is_wide_ = false;
  std::size_t attribute_count_ = 0;
  std::vector<Selector> selectors_;
};

}  // namespace aq
