#include "induce/star/partial_star.hpp"

#include <algorithm>

namespace aq {

void add_partial_star(const AttributeBlocks& blocks, std::uint32_t attribute, Code seed, Code other,
                      Row negative, std::vector<Selector>& selectors) {
  if (blocks.is_known(seed) && blocks.is_known(other)) {
    if (!blocks.is_ordered()) return selectors.push_back({attribute, Relation::unequal, other});
    return selectors.push_back(seed < other ? Selector{attribute, Relation::at_most, other - 1}
                                            : Selector{attribute, Relation::at_least, other + 1});
  }
  if (blocks.is_known(seed) && blocks.missing_kind(other) == Missing::plain) {
    return selectors.push_back({attribute, Relation::known});
  }
  if (blocks.is_known(seed) && blocks.has_gapped_cells() &&
      other == blocks.code_of(Missing::concept_value)) {
    const std::span<const Code> values = blocks.concept_values(negative);
    const auto above = std::ranges::lower_bound(values, seed);
    if (above != values.begin() && above != values.end() && *above != seed)
      return selectors.push_back({attribute, Relation::between, above[-1] + 1, *above - 1});
  }
  // A missing seed has `is missing`. LERS has no test for missing values: only the seed's own value
  // can exclude one.
  for (const Selector& selector : selectors_of_cell(blocks, attribute, seed)) {
    if (!blocks.satisfies(selector, negative)) selectors.push_back(selector);
  }
}

std::vector<Selector> selectors_of_cell(const AttributeBlocks& blocks, std::uint32_t attribute,
                                        Code code) {
  if (!blocks.is_known(code)) {
    if (blocks.missing_kind(code) != Missing::plain) return {};
    return {{attribute, Relation::missing}};
  }
  if (!blocks.is_ordered()) return {{attribute, Relation::equal, code}};
  return {{attribute, Relation::at_most, code}, {attribute, Relation::at_least, code}};
}

}  // namespace aq
