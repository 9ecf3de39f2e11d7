#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// What the first lines of a CSV file show about its dialect and its header.

namespace aq {

/// Of comma, semicolon, tab and bar, the one that splits the most lines into equally many cells.
char guess_delimiter(std::string_view text);

struct CsvLayout {
  /// The lines of titles and notes before the first row of the table.
  std::size_t lines_above = 0;
  /// Without any columns after the last that holds something.
  std::size_t width = 0;
  /// Whether that first row is like the rows below it, rather than names.
  bool starts_with_data = false;
  /// The last line above with several cells, from 0: a header of the wrong width, perhaps.
  std::optional<std::size_t> rival_line;
};

/// A row of full width that holds one of the `expected` names is taken for the header.
CsvLayout guess_layout(std::string_view text, char delimiter,
                       const std::vector<std::string>& expected);

}  // namespace aq
