#include "table/records/csv_scanner.hpp"

#include <algorithm>
#include <span>
#include <vector>

#include "aq/core/format.hpp"
#include "table/limits.hpp"
#include "table/text/words.hpp"

namespace aq {

std::string_view CsvScanner::without_comment(std::string_view line) {
  const std::size_t end = line.find(".|");
  if (end == std::string_view::npos) return line;
  return cut_line_.assign(line.substr(0, end)) += '\n';
}

void CsvScanner::finish(std::string_view line, CsvSplitter::Outcome outcome, CellList& cells,
                        std::size_t first) {
  const std::size_t number = lines_.number();
  const std::size_t opened = cells.size() - first + 1;
  std::string text(line);
  if (has_stray_quote(text, outcome)) {
    splitter_.abandon();
    cells.truncate(first);
    splitter_.split_literally(text, cells);
    return;
  }
  while (outcome == CsvSplitter::Outcome::in_quotes) {
    line = lines_.next();
    if (line.empty() || text.size() > limits::line_bytes) break;
    text += line;
    outcome = splitter_.split(line, cells);
  }
  if (outcome != CsvSplitter::Outcome::complete) {
    lines_.fail(number, aq::format("cell {} has an unclosed quote: close it at the cell's end, and "
                                   "double any quote inside",
                                   cells.size() - first + 1));
  }
  if (width_ > 1 && !has_long_cells_ && are_rows(text, cells, first)) {
    lines_.fail(number, aq::format("the quote in cell {} takes in the rows down to line {}: remove "
                                   "it, or put the cell in quotes and double those inside",
                                   opened, lines_.number()));
  }
  has_long_cells_ = width_ > 0;
}

void CsvScanner::try_single_quotes(std::string_view line, CellList& cells,
                                   std::size_t first) const {
  CellList other;
  if (!splitter_.split_single_quoted(line, other) || other.size() != width_) return;
  cells.truncate(first);
  for (std::size_t cell = 0; cell < width_; ++cell) cells.add(other[cell]);
}

/// The line must be a whole row if its quotes are text. Between tabs, which cells hardly ever hold,
/// it is then enough that the next line is one too; elsewhere the quotes must close within a cell.
bool CsvScanner::has_stray_quote(const std::string& line, CsvSplitter::Outcome outcome) {
  CellList row;
  splitter_.split_literally(line, row);
  if (row.size() != width_) return false;
  if (outcome == CsvSplitter::Outcome::bad_quote) {
    for (std::size_t cell = 0; cell < width_ && !has_tabs_; ++cell) {
      if (row[cell].starts_with('"') && std::ranges::count(row[cell], '"') % 2 == 1) return false;
    }
    return true;
  }
  if (!has_tabs_ || width_ == 1 || has_long_cells_) return false;
  if (lines_.peek().empty()) return true;
  splitter_.split_literally(lines_.peek(), row);
  return row.size() == 2 * width_;
}

/// Whether each of the lines that make up the record at `first` is a row by itself: it is as wide,
/// and some column has a number in each, or a value that another of them or a row above has.
bool CsvScanner::are_rows(std::string_view lines, const CellList& cells, std::size_t first) const {
  constexpr std::size_t most_rows = 64;
  CellList rows;
  std::size_t count = 0;
  while (!lines.empty() && count < most_rows) {
    splitter_.split_literally(take_line(lines), rows);
    if (rows.size() != ++count * width_) return false;
  }
  const std::size_t above = std::min(first / width_, most_rows);
  for (std::size_t cell = first - above * width_; cell < first; ++cell) rows.add(cells[cell]);
  for (std::size_t column = 0; column < width_; ++column) {
    std::vector<std::string_view> texts;
    for (std::size_t cell = column; cell < rows.size(); cell += width_) {
      texts.push_back(cell_text(rows[cell]));
    }
    const auto is_usual = [&texts](std::string_view text) {
      return is_quantity(text) ||
             (!text.empty() && !text.contains('"') && std::ranges::count(texts, text) > 1);
    };
    if (std::ranges::all_of(std::span(texts).first(count), is_usual)) return true;
  }
  return false;
}

}  // namespace aq
