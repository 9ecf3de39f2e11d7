#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "aq/core/monitor.hpp"
#include "aq/table/read_options.hpp"
#include "table/records/cell_list.hpp"
#include "table/records/lines.hpp"

// The first stage of reading: any format becomes a header and a stream of records.

namespace aq {

/// A batch of records of equal width.
struct Records {
  std::size_t width = 0;
  CellList cells;
  /// Where each record starts in the file.
  std::vector<std::size_t> lines;

  std::size_t size() const { return lines.size(); }
  std::string_view cell(std::size_t record, std::size_t column) const {
    return cells[record * width + column];
  }
  CellList::Slice column(std::size_t column, std::size_t first_record = 0) const {
    return cells.slice(first_record * width + column, width);
  }
};

enum class Format : std::uint8_t { csv, arff, lers };

/// What the file or the user says about a column.
enum class Role : std::uint8_t {
  unstated,
  ignored,
  nominal,
  ordinal,
  number,
  date,
  text,
  verbatim
};

struct Header {
  Format format = Format::csv;
  /// 0 for columns in memory.
  std::size_t line = 1;
  std::vector<std::string> names;
  std::vector<Role> roles;
  /// The values that an ARFF file allows, or those of an ordinal column in order.
  std::vector<std::vector<std::string>> domains;
  /// Unset: the last column.
  std::optional<std::size_t> decision;
  /// False where the format, or a comma as the delimiter, speaks against them.
  bool may_have_decimal_commas = false;
  /// As pandas and R write their row labels.
  bool is_first_unnamed = false;

  /// How a message about it starts.
  std::string place(std::string_view file) const;
  /// Checks the width, and fills in what the format does not state.
  void complete(std::string_view file);
  /// Refuses two columns of one name, unless neither is needed.
  void check_names(std::string_view file, const std::function<bool(std::size_t)>& is_needed) const;
};

class RecordReader {
 public:
  virtual ~RecordReader() = default;

  const Header& header() const { return header_; }
  const Input& input() const { return lines_.input(); }

  /// Replaces `records` with the next ones, of about `bytes` in all; false if there are none. A
  /// file without a single record is an error.
  bool read(Records& records, std::size_t bytes);

 protected:
  explicit RecordReader(Lines lines) : lines_(std::move(lines)) {}

  /// Adds records until they hold `bytes`, or the input ends.
  virtual void add_records(Records& records, std::size_t bytes) = 0;

  Lines& lines() { return lines_; }
  void set_header(Header header);

 private:
  Lines lines_;
  Header header_;
  bool has_given_records_ = false;
};

/// Tells the format from the content, and reads the header. `expected` names, if any, help to find
/// it.
std::unique_ptr<RecordReader> open_records(Input input, const ReadOptions& options,
                                           const Monitor& monitor,
                                           const std::vector<std::string>& expected = {});

/// Whether a file that starts with `text` is in that format.
bool starts_like_arff(std::string_view text);
bool starts_like_lers(std::string_view text);

std::unique_ptr<RecordReader> open_arff(Lines lines);
std::unique_ptr<RecordReader> open_lers(Lines lines);
std::unique_ptr<RecordReader> open_csv(Lines lines, const ReadOptions& options,
                                       const Monitor& monitor,
                                       const std::vector<std::string>& expected);

/// The column that the user named with `option`; a UsageError if there is none.
std::size_t find_column(const std::vector<std::string>& names, std::string_view name,
                        std::string_view option, std::string_view file);

struct LastRow {
  std::size_t rows_above = 0;
  /// Its first cell.
  std::string_view label;
  bool is_like_a_case = true;
};

/// Refuses a row of totals, whose label is at `place`.
void check_for_totals(const LastRow& row, std::string_view place);

/// How every message about a cell starts.
std::string cell_place(std::string_view file, std::size_t number, std::string_view column,
                       std::string_view unit = "line");

}  // namespace aq
