#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace aq {

/// Appends one cell, quoted if need be, and no separator. A cell that a spreadsheet would run gets
/// a leading apostrophe, which the readers take off again.
void append_csv_cell(std::string& out, std::string_view cell);

/// Appends the cells, the commas between them and a line end.
void append_csv_row(std::string& out, const std::vector<std::string>& cells);

/// `cell` without the apostrophe that append_csv_cell may have put before it.
std::string_view unguarded(std::string_view cell);

}  // namespace aq
