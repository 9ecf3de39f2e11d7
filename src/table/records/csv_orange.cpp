#include <algorithm>
#include <array>

#include "table/records/csv_layout.hpp"
#include "table/records/csv_splitter.hpp"
#include "table/text/words.hpp"

namespace aq {
namespace {

/// Each may be shortened to its first letter.
template <std::size_t Size>
bool is_keyword(std::string_view cell, const std::array<std::string_view, Size>& keywords) {
  return std::ranges::any_of(keywords, [cell](std::string_view word) {
    return cell == word || cell == word.substr(0, 1);
  });
}

}  // namespace

void take_orange_lines(Lines& lines, char delimiter, Header& header) {
  constexpr auto types = std::to_array<std::string_view>(
      {"discrete", "continuous", "string", "time", "text", "numeric", "categorical"});
  constexpr auto flags = std::to_array<std::string_view>({"class", "meta", "ignore", "weight"});
  std::string_view text = lines.peek(2, 2, [](std::string_view) { return false; });
  std::array<CellList, 2> rows;
  for (CellList& row : rows) {
    if (text.empty() || delimiter == blank_runs) return;
    CsvSplitter(delimiter).split_literally(take_line(text), row);
  }
  const std::size_t width = header.names.size();
  if (rows[0].size() != width || rows[1].size() > width) return;
  std::vector<Role> roles(width);
  std::optional<std::size_t> decision;
  bool has_spelt_flag = false;
  bool are_all_types = true;
  // Single letters alone may be data.
  bool has_more_than_letters = false;
  for (std::size_t column = 0; column < width; ++column) {
    const std::string_view type = cell_text(rows[0][column]);
    const std::string_view words = column < rows[1].size() ? cell_text(rows[1][column]) : "";
    const std::string_view flag = words.substr(0, words.find(' '));
    const bool is_flag = is_keyword(flag, flags);
    // A discrete column may list its values, and any may have attributes such as unit=cm.
    if (!(is_keyword(type, types) || type.empty() || type.contains(' ')) ||
        !(is_flag || flag.empty() || flag.contains('='))) {
      return;
    }
    has_spelt_flag |= is_flag && flag.size() > 1;
    are_all_types &= is_keyword(type, types);
    has_more_than_letters |= type.size() > 1 || (flag.empty() && rows[1].size() > 1);
    if (type == "d" || type == "discrete" || type.contains(' ')) roles[column] = Role::text;
    if (is_flag && flag.front() == 'c') decision = column;
    if (is_flag && flag.front() != 'c') roles[column] = Role::ignored;
  }
  if (!has_spelt_flag && !(are_all_types && has_more_than_letters)) return;
  lines.next();
  lines.next();
  header.roles = std::move(roles);
  header.decision = decision;
}

}  // namespace aq
