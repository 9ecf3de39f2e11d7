#include "aq/table/csv_writer.hpp"

#include <array>

#include "aq/table/text.hpp"
#include "table/text/characters.hpp"
#include "table/text/numbers.hpp"

namespace aq {
namespace {

/// A name before a bracket, a cell such as `B12` or `$B$12`, or a link to a sheet or a program.
bool has_call_or_reference(std::string_view text) {
  const auto is_name_part = [](char c) {
    return is_letter(c) || is_digit(c) || c == '$' || c == '_' || c == '.' || !is_ascii(c);
  };
  while (!text.empty()) {
    std::string_view name = take_while(text, is_name_part);
    if (name.empty()) {
      if (text.front() == '!' && text.size() > 1) return true;
      text.remove_prefix(1);
      continue;
    }
    take_while(text, is_space);
    take(name, "$");
    if (name.empty() || is_digit(name.front()) || name.front() == '.') continue;
    if (text.starts_with('(') || text.starts_with('|')) return true;
    const std::size_t letters = take_while(name, is_letter).size();
    take(name, "$");
    if (letters > 0 && letters <= 3 && all_digits(name)) return true;
  }
  return false;
}

/// A cell that already looks guarded is guarded again, so that reading is the exact inverse.
bool needs_guard(std::string_view cell) {
  take_while(cell, [](char c) { return c == '\'' || is_space(c); });
  cell = trimmed(cell);
  if (cell.starts_with('=') || cell.starts_with('@')) return true;
  return (cell.starts_with('+') || cell.starts_with('-')) && !plain_number(cell) &&
         has_call_or_reference(cell);
}

/// Also the other separators, lest a reader take one of them for the file's.
constexpr std::array<bool, 256> needs_quotes = [] {
  std::array<bool, 256> table{};
  for (const unsigned char c : std::string_view(",\";|\t\n\r")) table[c] = true;
  return table;
}();

}  // namespace

void append_csv_cell(std::string& out, std::string_view cell) {
  if (cell.empty()) return;
  bool is_quoted = cell.front() == ' ' || cell.back() == ' ';
  for (const unsigned char c : cell) is_quoted |= needs_quotes[c];
  if (is_quoted) out += '"';
  if (!is_letter(cell.front()) && !is_digit(cell.front()) && needs_guard(cell)) out += '\'';
  if (!is_quoted) {
    out += cell;
    return;
  }
  for (const char c : cell) {
    if (c == '"') out += c;
    out += c;
  }
  out += '"';
}

void append_csv_row(std::string& out, const std::vector<std::string>& cells) {
  for (const std::string& cell : cells) {
    if (&cell != cells.data()) out += ',';
    append_csv_cell(out, cell);
  }
  out += '\n';
}

std::string_view unguarded(std::string_view cell) {
  return cell.starts_with('\'') && needs_guard(cell) ? cell.substr(1) : cell;
}

}  // namespace aq
