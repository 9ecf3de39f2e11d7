#pragma once

#include <csv.h>

#include <cstdint>
#include <exception>
#include <string>
#include <string_view>

#include "table/records/records.hpp"

namespace aq {

/// As a delimiter: any run of spaces and tabs, as between aligned columns.
inline constexpr char blank_runs = '\0';

/// `line` with a tab for each run of blanks between its cells, and none at its ends.
std::string with_tabs_for_blanks(std::string_view line, bool starts_in_quotes = false);

/// Splits lines into cells. libcsv reads the records whose quotes matter; the rest need no parser.
class CsvSplitter {
 public:
  enum class Outcome : std::uint8_t {
    complete,
    in_quotes,  ///< The record goes on in the next line.
    bad_quote,  ///< Text follows a closing quote.
  };

  explicit CsvSplitter(char delimiter)
      : is_aligned_(delimiter == blank_runs), delimiter_(is_aligned_ ? '\t' : delimiter) {}
  ~CsvSplitter();
  CsvSplitter(const CsvSplitter&) = delete;
  CsvSplitter& operator=(const CsvSplitter&) = delete;

  /// `line` ends with '\n'.
  Outcome split(std::string_view line, CellList& cells) {
    if (is_aligned_) line = tabbed_ = with_tabs_for_blanks(line, is_in_record_);
    if (is_in_record_ || line.find('"') != std::string_view::npos) return parse(line, cells);
    cells.add_delimited(line, delimiter_);
    return Outcome::complete;
  }

  /// Forgets a record that split() did not complete.
  void abandon();
  /// Splits at every delimiter. Quotes are text, unless they stand round a whole cell.
  void split_literally(std::string_view line, CellList& cells) const;
  /// For a line in Weka's manner: 'a, b'. False if that does not complete a record.
  bool split_single_quoted(std::string_view line, CellList& cells) const;

 private:
  Outcome parse(std::string_view line, CellList& cells);
  std::size_t feed(std::string_view text, unsigned char options);

  bool is_aligned_;
  char delimiter_;
  char quote_ = '"';
  std::string tabbed_;
  csv_parser parser_{};
  bool has_parser_ = false;
  bool is_in_record_ = false;
  CellList* cells_ = nullptr;
  /// An exception must not pass through libcsv.
  std::exception_ptr failure_;
};

}  // namespace aq
