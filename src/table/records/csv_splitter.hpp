#pragma once

#include <csv.h>

#include <cstdint>
#include <exception>
#include <string_view>

#include "table/records/records.hpp"

namespace aq {

/// Splits lines into cells. libcsv reads the records whose quotes matter; the rest need no parser.
class CsvSplitter {
 public:
  enum class Outcome : std::uint8_t {
    complete,
    in_quotes,  ///< The record goes on in the next line.
    bad_quote,  ///< Text follows a closing quote.
  };

  explicit CsvSplitter(char delimiter) : delimiter_(delimiter) {}
  ~CsvSplitter();
  CsvSplitter(const CsvSplitter&) = delete;
  CsvSplitter& operator=(const CsvSplitter&) = delete;

  /// `line` ends with '\n'.
  Outcome split(std::string_view line, CellList& cells) {
    if (is_in_record_ || line.find('"') != std::string_view::npos) return parse(line, cells);
    cells.add_delimited(line, delimiter_);
    return Outcome::complete;
  }

 private:
  Outcome parse(std::string_view line, CellList& cells);
  std::size_t feed(std::string_view text, unsigned char options);

  char delimiter_;
  csv_parser parser_{};
  bool has_parser_ = false;
  bool is_in_record_ = false;
  CellList* cells_ = nullptr;
  /// An exception must not pass through libcsv.
  std::exception_ptr failure_;
};

}  // namespace aq
