#include "aq/report/text_table.hpp"

#include <utf8proc.h>

#include <algorithm>

#include "aq/core/format.hpp"

namespace aq {
namespace {

/// A wider cell overflows, rather than widen every row.
constexpr std::size_t widest_column = 60;

/// A cell as it is printed.
struct Shown {
  std::string text;
  /// In terminal columns.
  std::size_t width = 0;
};

Shown shown(const std::string& cell) {
  if (std::ranges::all_of(cell, [](char c) { return c >= ' ' && c <= '~'; })) {
    return {cell, cell.size()};
  }
  Shown result{printable(cell)};
  for (std::string_view rest = result.text; !rest.empty();) {
    utf8proc_int32_t point = 0;
    rest.remove_prefix(utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(rest.data()),
                                        static_cast<utf8proc_ssize_t>(rest.size()), &point));
    result.width += utf8proc_charwidth(point);
  }
  return result;
}

}  // namespace

std::string text_table(const TextRows& rows, std::string_view alignment) {
  std::vector<std::size_t> widths;
  for (const std::vector<std::string>& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) {
      widths[i] = std::clamp(shown(row[i]).width, widths[i], widest_column);
    }
  }
  std::string text;
  for (const std::vector<std::string>& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      const Shown cell = shown(row[i]);
      const std::size_t padding = widths[i] - std::min(widths[i], cell.width);
      const bool on_left = alignment[std::min(i, alignment.size() - 1)] == 'l';
      text.append(on_left ? 0 : padding, ' ')
          .append(cell.text)
          .append(on_left ? padding + 2 : 2, ' ');
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

}  // namespace aq
