#include <algorithm>
#include <deque>

#include "aq/core/format.hpp"
#include "aq/table/text.hpp"
#include "table/limits.hpp"
#include "table/records/csv_layout.hpp"
#include "table/records/csv_scanner.hpp"
#include "table/text/characters.hpp"
#include "table/text/words.hpp"

namespace aq {
namespace {

/// As database shells and Markdown draw under the header: `----,----`, `|:---|---:|`.
bool is_ruled(std::string_view line) {
  return line.find_first_not_of("-+:,;| \t\n") == std::string_view::npos &&
         line.find("---") != std::string_view::npos;
}

/// What database shells and Markdown put among the rows: a rule, a fence, or `(3 rows)`.
bool is_shell_remark(std::string_view cell) {
  if (is_ruled(cell) || cell == "```") return true;
  return take(cell, "(") && !take_while(cell, is_digit).empty() && cell.starts_with(" row");
}

class CsvReader : public RecordReader {
 public:
  CsvReader(Lines source, char delimiter, const ReadOptions& options, const Monitor& monitor,
            const std::vector<std::string>& expected)
      : RecordReader(std::move(source)),
        scanner_(lines(), delimiter),
        blanks_{delimiter, '"', ' ', '\t', '\n'},
        monitor_(monitor) {
    while (lines().peek() == "\n") lines().next();
    if (lines().peek().empty()) lines().fail(1, "the file is empty");
    const bool is_c45 = delimiter == ',' && has_c45_comments(sample_of(lines()));
    const CsvLayout layout = guess_layout(sample_of(lines()), delimiter, expected);
    if (!options.skip) skip_titles(layout, options.no_header);
    Header header;
    header.may_have_decimal_commas = delimiter != ',';
    if (options.no_header) {
      for (std::size_t column = 1; column <= layout.width; ++column) {
        header.names.push_back(aq::format("column{}", column));
      }
    } else {
      read_names(header);
      if (layout.has_row_names && header.names.size() + 1 == layout.width) {
        header.names.emplace(header.names.begin());
        note("the header is one cell short, so the rows are taken to start with their names");
      }
      take_orange_lines(lines(), delimiter, header);
      if (!options.skip) repeated_names_ = header.names;
      if (is_ruled(lines().peek())) lines().next();
    }
    scanner_.expect(header.names.size(), is_c45);
    // Where a blank line follows the header, such lines are spacing.
    is_spaced_ = lines().peek() == "\n";
    set_header(std::move(header));
  }

 private:
  void skip_titles(const CsvLayout& layout, bool no_header) {
    const std::size_t top = lines().number() + 1;
    if (layout.starts_with_data && !no_header) {
      const std::size_t line = top + layout.lines_above;
      if (layout.rival_line) {
        lines().fail(line, aq::format("the row has {}, too many for the header on line {}: name "
                                      "every column, or use --no-header",
                                      counted(layout.width, "cell"), top + *layout.rival_line));
      }
      lines().fail(line, aq::format("this looks like data, not a header: use --no-header, or "
                                    "--skip {} if it does name the columns",
                                    line - 1));
    }
    // Without a header, a first row that is mostly empty cannot be told from a title.
    if (no_header && layout.rival_line) return;
    std::string title;
    for (std::size_t line = 0; line < layout.lines_above; ++line) {
      const std::string_view text = trimmed(lines().next());
      if (title.empty() && text.find_first_not_of(",;\t| \"") != std::string::npos) title = text;
    }
    if (title.empty()) return;
    note(aq::format("skipped {} above the table, starting {} (--skip overrides)",
                    counted(lines().number(), "line"), cited(title)));
  }

  void read_names(Header& header) {
    CellList cells;
    do {
      cells.truncate(0);
      header.line = scanner_.scan(cells);
    } while (header.line != 0 && is_blank(cells, 0));
    if (header.line == 0) lines().fail(1, "the file is empty but for separators");
    for (std::size_t i = 0; i < std::min(cells.size(), 2 * limits::columns); ++i) {
      header.names.emplace_back(cell_text(cells[i]));
    }
    while (!header.names.empty() && header.names.back().empty()) header.names.pop_back();
  }

  static bool is_blank(const CellList& cells, std::size_t first) {
    for (std::size_t cell = first; cell < cells.size(); ++cell) {
      if (!cell_text(cells[cell]).empty()) return false;
    }
    return true;
  }

  /// As where files were joined end to end.
  bool repeats_header(const CellList& cells, std::size_t first) const {
    for (std::size_t column = repeated_names_.size(); column-- > 0;) {
      if (cell_text(cells[first + column]) != repeated_names_[column]) return false;
    }
    return repeated_names_.size() > 1;
  }

  /// A row of empty cells is a record if a filled one follows. Those at the end are a spreadsheet's
  /// padding, but for a single one.
  bool is_empty_row_due() {
    if (empty_rows_.empty()) return false;
    const std::string_view next = lines().peek();
    if (!next.empty()) return next.find_first_not_of(blanks_) != std::string_view::npos;
    if (empty_rows_.size() == 1 && is_last_empty_row_written_) return true;
    empty_rows_.clear();
    return false;
  }

  void add_records(Records& records, std::size_t bytes) override {
    CellList& cells = records.cells;
    while (cells.bytes() < bytes) {
      const std::size_t first = cells.size();
      const std::size_t end = first + records.width;
      if (is_empty_row_due()) {
        while (cells.size() < end) cells.add("");
        records.lines.push_back(empty_rows_.front());
        empty_rows_.pop_front();
        continue;
      }
      const bool is_bare_line = records.width == 1 && lines().peek() == "\n";
      const std::size_t line = scanner_.scan(cells);
      if (line == 0) return;
      if (is_blank(cells, first)) {
        if (cells.size() >= end && !(is_bare_line && is_spaced_)) {
          empty_rows_.push_back(line);
          is_last_empty_row_written_ = !is_bare_line;
        }
        cells.truncate(first);
      } else if (cells.size() != end && (cells.size() < end || !is_blank(cells, end))) {
        if (cells.size() != first + 1 || !is_shell_remark(cell_text(cells[first]))) {
          refuse_width(line, cells.size() - first, records.width);
        }
        cells.truncate(first);
      } else if (repeats_header(cells, first)) {
        cells.truncate(first);
        note("skipped the rows that repeat the header");
      } else {
        cells.truncate(end);
        records.lines.push_back(line);
      }
    }
  }

  void note(std::string_view text) const {
    monitor_.note(aq::format("{}: {}", input().name(), text));
  }

  [[noreturn]] void refuse_width(std::size_t line, std::size_t cells, std::size_t width) {
    lines().fail(line,
                 aq::format("the row has {} but the header names {}: {}", counted(cells, "cell"),
                            counted(width, "column"),
                            cells < width ? "complete or remove the row"
                                          : "name every column, quote the cells that hold the "
                                            "separator, or check --delimiter and --skip"));
  }

  CsvScanner scanner_;
  /// All that a row of empty cells consists of.
  std::string blanks_;
  Monitor monitor_;
  std::vector<std::string> repeated_names_;
  bool is_spaced_ = false;
  /// The lines of those that have been read, but not yet given out.
  std::deque<std::size_t> empty_rows_;
  bool is_last_empty_row_written_ = false;
};

}  // namespace

std::unique_ptr<RecordReader> open_csv(Lines lines, const ReadOptions& options,
                                       const Monitor& monitor,
                                       const std::vector<std::string>& expected) {
  const char delimiter = find_delimiter(lines, options, monitor, expected);
  return std::make_unique<CsvReader>(std::move(lines), delimiter, options, monitor, expected);
}

}  // namespace aq
