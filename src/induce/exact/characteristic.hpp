#pragma once

#include <functional>
#include <vector>

#include "induce/cases/training_set.hpp"

namespace aq {

/// The bitset of the do-not-care and attribute-concept cells, or null if there are none.
const Word* wild_cells(const AttributeBlocks& blocks);

/// Whether `member` is in the set that this one cell of `owner` narrows to.
bool agrees(const AttributeBlocks& blocks, std::uint32_t attribute, Row owner, Row member);

/// The cases that no selector true of this one excludes.
SparseRows characteristic_set(const TrainingSet& cases, Row position);

/// Calls `visit` with every characteristic set, and some cases of one concept whose set it is. Each
/// case comes once, in no fixed order.
void for_each_characteristic_set(const TrainingSet& cases,
                                 const std::function<void(RowSpan, const SparseRows&)>& visit);

/// Whether `member` is in the characteristic set of `owner`.
bool is_in_set_of(const TrainingSet& cases, Row owner, Row member);

/// The codes of `owner`, with a value that it shares with `member` for each attribute-concept cell.
std::vector<Code> shared_codes(const TrainingSet& cases, Row owner, Row member);

}  // namespace aq
