#pragma once

#include <cstddef>
#include <string>

#include "table/records/cell_list.hpp"

namespace aq {

/// Appends the cells from `first` up to `end`, each with a comma after it, as cell_text and then
/// append_csv_cell would. Runs that a glance shows those to leave alone are copied whole.
void append_cells(std::string& out, const CellList& cells, std::size_t first, std::size_t end);

/// The glance. It may miss plain cells, and always misses the first of a list.
bool are_plain(const CellList& cells, std::size_t first, std::size_t end);

}  // namespace aq
