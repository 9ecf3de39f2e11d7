#pragma once

#include <cstddef>
#include <string>

#include "table/records/cell_list.hpp"

namespace aq {

/// Appends the cells from `first` up to `end`, each with a comma after it, if a glance shows that
/// cell_text and append_csv_cell would leave all of them as they are. Else it appends nothing.
bool append_plain_cells(std::string& out, const CellList& cells, std::size_t first,
                        std::size_t end);

}  // namespace aq
