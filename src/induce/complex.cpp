#include "induce/complex.hpp"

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
  for (auto place = selectors_.end() - 1;
       place != selectors_.begin() && place[-1].attribute > selector.attribute; --place) {
    std::iter_swap(place, place - 1);
  }
}

bool Complex::is_implied_by(const Complex& other) const {
  return std::ranges::all_of(selectors_, [&other](const Selector& own) {
    return std::ranges::any_of(other.selectors_,
                               [&own](const Selector& theirs) { return theirs.implies(own); });
  });
}

bool Complex::is_simpler_than(const Complex& other) const {
  if (attribute_count_ != other.attribute_count_) return attribute_count_ < other.attribute_count_;
  const auto mine_only = std::ranges::find_if(
      selectors_, [&other](const Selector& own) { return !other.tests(own.attribute); });
  const auto theirs_only = std::ranges::find_if(
      other.selectors_, [this](const Selector& theirs) { return !tests(theirs.attribute); });
  return mine_only != selectors_.end() && mine_only->attribute < theirs_only->attribute;
}

}  // namespace aq
