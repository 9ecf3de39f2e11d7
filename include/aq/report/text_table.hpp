#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace aq {

using TextRows = std::vector<std::vector<std::string>>;

/// Rows in aligned columns, for a terminal; cells are made `printable`. `alignment` has an `l` or
/// an `r` for each column, and its last letter serves for any further ones.
std::string text_table(const TextRows& rows, std::string_view alignment);

}  // namespace aq
