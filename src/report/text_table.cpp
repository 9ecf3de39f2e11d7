#include "aq/report/text_table.hpp"

#include <utf8proc.h>

#include <algorithm>

#include "aq/core/format.hpp"

namespace aq {
namespace {

/// A wider cell overflows, rather than widen every row.
constexpr std::size_t widest_column = 60;

/// The terminal columns that valid UTF-8 takes.
std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  while (!text.empty()) {
    utf8proc_int32_t point = 0;
    text.remove_prefix(utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                        static_cast<utf8proc_ssize_t>(text.size()), &point));
    width += utf8proc_charwidth(point);
  }
  return width;
}

}  // namespace

std::string text_table(const TextRows& rows, std::string_view alignment) {
  TextRows shown = rows;
  std::vector<std::size_t> widths;
  for (std::vector<std::string>& row : shown) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) {
      row[i] = printable(row[i]);
      widths[i] = std::clamp(display_width(row[i]), widths[i], widest_column);
    }
  }
  std::string text;
  for (const std::vector<std::string>& row : shown) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - std::min(widths[i], display_width(row[i])), ' ');
      const bool on_left = alignment[std::min(i, alignment.size() - 1)] == 'l';
      line += (on_left ? row[i] + padding : padding + row[i]) + "  ";
    }
    line.erase(line.find_last_not_of(' ') + 1);
    text += line + '\n';
  }
  return text;
}

}  // namespace aq
