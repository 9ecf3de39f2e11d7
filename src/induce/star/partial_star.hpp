#pragma once

#include <cstdint>
#include <vector>

#include "induce/cases/blocks.hpp"

namespace aq {

/// Appends one attribute's part of a partial star: the most general selector that the seed's code
/// satisfies and the negative, whose code is `other`, does not. The two codes must differ. LERS's
/// missing values may give none, or two.
void add_partial_star(const AttributeBlocks& blocks, std::uint32_t attribute, Code seed, Code other,
                      Row negative, std::vector<Selector>& selectors);

/// The narrowest selectors that a cell satisfies: two for a number, none for LERS's missing values.
std::vector<Selector> selectors_of_cell(const AttributeBlocks& blocks, std::uint32_t attribute,
                                        Code code);

}  // namespace aq
