#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "aq/table/table.hpp"

namespace aq {

/// For a nominal column with many rare values: each class's values, ascending, that it holds more
/// often than chance explains. One such value covers too little to start a rule; together they may
/// cover most. `rows` are in runs of one class, and `counts` has each value's rows among them, or 0
/// to leave it out. Returns the `most` groups with most rows, and none for an ID or for noise.
std::vector<std::vector<Code>> telling_values(const Column& column, std::span<const Code> classes,
                                              RowSpan rows, std::span<const Row> counts,
                                              std::size_t most);

}  // namespace aq
