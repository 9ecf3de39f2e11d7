#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "table/records/records.hpp"

// What the first lines of a CSV file show about its dialect and its header.

namespace aq {

/// The coming lines, reaching past any notes, which have no separator in them.
std::string_view sample_of(Lines& lines);

/// The number of separators that lines usually have, the greatest on a tie. Titles stand in the
/// first half, or have none.
std::size_t usual_count(std::vector<std::size_t> counts);

/// The one that the options or a `sep=` line give; else comma, semicolon, tab, bar or spaces.
char find_delimiter(Lines& lines, const ReadOptions& options, const Monitor& monitor,
                    const std::vector<std::string>& expected);

/// Whether each row ends as in C4.5, with a full stop and a comment: `41,F,well.|11`.
bool has_c45_comments(std::string_view text);

struct CsvLayout {
  /// The lines of titles and notes before the first row of the table.
  std::size_t lines_above = 0;
  /// Without any columns after the last that holds something.
  std::size_t width = 0;
  /// Whether that first row is like the rows below it, rather than names.
  bool starts_with_data = false;
  /// The last line above with several cells, from 0: a header of the wrong width, perhaps.
  std::optional<std::size_t> rival_line;
  /// Whether the header is one cell short because the rows start with names, as R writes them.
  bool has_row_names = false;
};

/// A row of full width that holds one of the `expected` names is taken for the header.
CsvLayout guess_layout(std::string_view text, char delimiter,
                       const std::vector<std::string>& expected);

/// Takes the two lines under the header in which Orange gives types and roles, if they are there.
void take_orange_lines(Lines& lines, char delimiter, Header& header);

}  // namespace aq
