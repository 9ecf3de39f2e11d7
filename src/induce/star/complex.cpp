#include "induce/star/complex.hpp"

#include <algorithm>

#include "aq/core/error.hpp"
#include "aq/core/format.hpp"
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

/// The complexes of a star differ mostly in their latest selectors, so those go first.
bool Complex::is_implied_by(const Complex& other) const {
  return std::all_of(selectors_.rbegin(), selectors_.rend(), [&other](const Selector& own) {
    return std::any_of(other.selectors_.rbegin(), other.selectors_.rend(),
                       [&own](const Selector& theirs) { return theirs.implies(own); });
  });
}

bool Complex::is_simpler_than(const Complex& other) const {
  if (attribute_count_ != other.attribute_count_) return attribute_count_ < other.attribute_count_;
  return Columns{*this} < Columns{other};
}

std::uint32_t Columns::first_beyond(const Columns& other) const {
  std::uint32_t first = none;
  const auto consider = [&](std::uint32_t attribute) {
    if (attribute < first && attribute != other.added && !other.complex.tests(attribute))
      first = attribute;
  };
  consider(added);
  for (const Selector& own : complex.selectors()) consider(own.attribute);
  return first;
}

void check_star_size(std::size_t complexes, std::size_t cases) {
  constexpr std::size_t most_complexes = 20'000;
  constexpr std::size_t most_bytes = std::size_t{1} << 30U;
  const std::size_t bytes = 2 * complexes * words_for(cases) * sizeof(SparseRows::Chunk);
  if (complexes <= most_complexes && bytes <= most_bytes) return;
  throw DataError(
      aq::format("a star has grown past {} complexes, the most that is kept: give a small "
                 "--maxstar, such as 10",
                 complexes - 1));
}

}  // namespace aq
