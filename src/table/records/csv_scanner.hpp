#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "table/records/csv_splitter.hpp"

namespace aq {

/// Takes records from lines. Knowing their width, it tells stray quotes from those that hold a
/// cell.
class CsvScanner {
 public:
  /// `lines` must outlive it.
  CsvScanner(Lines& lines, char delimiter)
      : lines_(lines),
        splitter_(delimiter),
        has_tabs_(delimiter == '\t' || delimiter == blank_runs) {}

  /// For the rows below the header. With `has_c45_comments`, each ends at `.|`.
  void expect(std::size_t width, bool has_c45_comments) {
    width_ = width;
    has_c45_comments_ = has_c45_comments;
  }

  /// Adds the next record's cells, and returns its line; 0 at the end.
  std::size_t scan(CellList& cells) {
    std::string_view line = lines_.next();
    if (line.empty()) return 0;
    if (has_c45_comments_) line = without_comment(line);
    const std::size_t number = lines_.number();
    const std::size_t first = cells.size();
    const CsvSplitter::Outcome outcome = splitter_.split(line, cells);
    if (outcome != CsvSplitter::Outcome::complete) {
      finish(line, outcome, cells, first);
    } else if (cells.size() - first > width_ && width_ > 0 && line.contains('\'')) {
      try_single_quotes(line, cells, first);
    }
    return number;
  }

 private:
  std::string_view without_comment(std::string_view line);
  /// For a record that its first line, which is in `cells` from `first` on, does not complete.
  void finish(std::string_view line, CsvSplitter::Outcome outcome, CellList& cells,
              std::size_t first);
  void try_single_quotes(std::string_view line, CellList& cells, std::size_t first) const;
  bool has_stray_quote(const std::string& line, CsvSplitter::Outcome outcome);
  bool are_rows(std::string_view lines, const CellList& cells, std::size_t first) const;

  Lines& lines_;
  CsvSplitter splitter_;
  bool has_tabs_;
  std::size_t width_ = 0;
  bool has_c45_comments_ = false;
  /// Whether a cell has been met that truly spans lines, so that the file's quotes can be trusted.
  bool has_long_cells_ = false;
  std::string cut_line_;
};

}  // namespace aq
