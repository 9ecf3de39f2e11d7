#include <algorithm>

#include "aq/core/format.hpp"
#include "aq/table/text.hpp"
#include "table/limits.hpp"
#include "table/records/csv_layout.hpp"
#include "table/records/csv_splitter.hpp"
#include "table/text/words.hpp"

namespace aq {
namespace {

/// As database shells and Markdown draw under the header: `----,----`, `|:---|---:|`.
bool is_ruled(std::string_view line) {
  return line.find_first_not_of("-+:,;| \t\n") == std::string_view::npos &&
         line.find("---") != std::string_view::npos;
}

class CsvReader : public RecordReader {
 public:
  CsvReader(Lines source, char delimiter, const ReadOptions& options, const Monitor& monitor,
            const std::vector<std::string>& expected)
      : RecordReader(std::move(source)), splitter_(delimiter), monitor_(monitor) {
    while (lines().peek() == "\n") lines().next();
    if (lines().peek().empty()) lines().fail(1, "the file is empty");
    CsvLayout layout;
    if (!options.skip || options.no_header) {
      layout = guess_layout(sample_of(lines()), delimiter, expected);
    }
    if (!options.skip) skip_titles(layout, options.no_header);
    Header header;
    header.may_have_decimal_commas = delimiter != ',';
    if (options.no_header) {
      for (std::size_t column = 1; column <= layout.width; ++column) {
        header.names.push_back(aq::format("column{}", column));
      }
    } else {
      read_names(header);
      if (!options.skip) repeated_names_ = header.names;
      if (is_ruled(lines().peek())) lines().next();
    }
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
    monitor_.note(aq::format("{}: skipped {} above the table, starting {} (--skip overrides)",
                             input().name(), counted(lines().number(), "line"), cited(title)));
  }

  void read_names(Header& header) {
    CellList cells;
    header.line = read_record(cells);
    if (header.line == 0) lines().fail(1, "the file is empty but for separators");
    for (std::size_t i = 0; i < std::min(cells.size(), 2 * limits::columns); ++i) {
      header.names.emplace_back(cell_text(cells[i]));
    }
    while (!header.names.empty() && header.names.back().empty()) header.names.pop_back();
  }

  /// Adds the cells of the next record that is not blank, and returns its line; 0 at the end.
  std::size_t read_record(CellList& cells) {
    const std::size_t first = cells.size();
    for (std::string_view line; !(line = lines().next()).empty(); cells.truncate(first)) {
      const std::size_t number = lines().number();
      auto outcome = splitter_.split(line, cells);
      for (std::size_t bytes = 0; outcome == CsvSplitter::Outcome::in_quotes;) {
        line = lines().next();
        bytes += line.size();
        if (line.empty() || bytes > limits::line_bytes) break;
        outcome = splitter_.split(line, cells);
      }
      if (outcome != CsvSplitter::Outcome::complete) {
        lines().fail(number, aq::format("cell {} has an unclosed quote: close it at the cell's "
                                        "end, and double any quote inside",
                                        cells.size() - first + 1));
      }
      if (!is_blank(cells, first)) return number;
    }
    return 0;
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

  void add_records(Records& records, std::size_t bytes) override {
    CellList& cells = records.cells;
    while (cells.bytes() < bytes) {
      const std::size_t first = cells.size();
      const std::size_t line = read_record(cells);
      if (line == 0) return;
      const std::size_t end = first + records.width;
      if (cells.size() != end && (cells.size() < end || !is_blank(cells, end))) {
        refuse_width(line, cells.size() - first, records.width);
      }
      const bool is_header = repeats_header(cells, first);
      cells.truncate(is_header ? first : end);
      if (is_header) {
        monitor_.note(aq::format("{}: skipped the rows that repeat the header", input().name()));
      } else {
        records.lines.push_back(line);
      }
    }
  }

  [[noreturn]] void refuse_width(std::size_t line, std::size_t cells, std::size_t width) {
    lines().fail(line,
                 aq::format("the row has {} but the header names {}: {}", counted(cells, "cell"),
                            counted(width, "column"),
                            cells < width ? "complete or remove the row"
                                          : "name every column, quote the cells that hold the "
                                            "separator, or check --delimiter and --skip"));
  }

  CsvSplitter splitter_;
  Monitor monitor_;
  std::vector<std::string> repeated_names_;
};

}  // namespace

std::unique_ptr<RecordReader> open_csv(Lines lines, const ReadOptions& options,
                                       const Monitor& monitor,
                                       const std::vector<std::string>& expected) {
  const char delimiter = find_delimiter(lines, options, monitor);
  return std::make_unique<CsvReader>(std::move(lines), delimiter, options, monitor, expected);
}

}  // namespace aq
