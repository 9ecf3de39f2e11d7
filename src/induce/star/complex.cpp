#include "induce/star/complex.hpp"

#include <algorithm>

#include "aq/core/row_set.hpp"

namespace aq {

bool Complex::has_selector_on(std::uint32_t attribute) const {
  return std::ranges::find(selectors_, attribute, &Selector::attribute) != selectors_.end();
}

void Complex::clear() {
  signature_ = attribute_count_ = 0;
  is_wide_ = false;
  selectors_.clear();
}

void Complex::conjoin(const Selector& selector) {
  if (tests(selector.attribute)) {
    const auto implies_it = [&](const Selector& own) { return own.implies(selector); };
    if (std::ranges::any_of(selectors_, implies_it)) return;
    std::erase_if(selectors_, [&](const Selector& own) { return selector.implies(own); });
  } else {
    signature_ |= bit_of(selector.attribute);
    is_wide_ = is_wide_ || selector.attribute >= word_bits;
    ++attribute_count_;
  }
  selectors_.push_back(selector);
}

bool Complex::is_implied_by(const Complex& other) const {
  return std::ranges::all_of(selectors_, [&other](const Selector& own) {
    return std::ranges::any_of(other.selectors_,
                               [&own](const Selector& theirs) { return theirs.implies(own); });
  });
}

bool Complex::is_simpler_than(const Complex& other) const {
  if (attribute_count_ != other.attribute_count_) return attribute_count_ < other.attribute_count_;
  return first_column_beyond(other) < other.first_column_beyond(*this);
}

std::uint32_t Complex::first_column_beyond(const Complex& other) const {
  std::uint32_t first = ~std::uint32_t{0};
  for (const Selector& own : selectors_) {
    if (!other.tests(own.attribute)) first = std::min(first, own.attribute);
  }
  return first;
}

}  // namespace aq
