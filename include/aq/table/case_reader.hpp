#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "aq/core/monitor.hpp"
#include "aq/table/cases.hpp"
#include "aq/table/read_options.hpp"

namespace aq {

/// Streams a file's rows in batches, coded by a given schema, in constant memory.
///
/// Columns are matched by name, and two attributes may read the same column. A value outside an
/// attribute's domain becomes Cell::unseen, with one warning a column. An attribute of type number
/// may list LERS symbols as its values: a cell that is one of them, or any `a..b`, becomes a value.
class CaseReader {
 public:
  /// Reads the header; `-` is standard input. It is an error if the file lacks an attribute.
  CaseReader(const std::string& path, const Schema& schema, const ReadOptions& options = {},
             const Monitor& monitor = {});
  /// `text` must outlive the reader.
  static CaseReader of_text(std::string_view text, const Schema& schema,
                            const ReadOptions& options = {}, const Monitor& monitor = {});
  CaseReader(CaseReader&&) noexcept;
  ~CaseReader();

  const Schema& schema() const;
  /// The names of all the file's columns.
  const std::vector<std::string>& names() const;
  /// The column that the user named with `option`; a UsageError if there is none.
  std::size_t column_named(std::string_view name, std::string_view option) const;
  std::optional<std::size_t> column_of(std::size_t attribute) const;
  std::optional<std::size_t> decision_column() const;

  /// Moves to the next batch, which is never empty; false at the end. A file with no rows at all
  /// is an error. What the functions below return is valid until the next call.
  bool next();

  const Cases& cases() const;
  /// The rows in earlier batches.
  std::size_t rows_before() const;
  /// Each row's class: a value, Cell::unseen for one that the schema lacks (see text()), or
  /// missing, as it also is in a row whose ReadOptions::row_weights cell is 0. Empty without a
  /// decision column.
  std::span<const Cell> actual() const;
  /// A cell as typed, without its quotes and the spaces round it.
  std::string_view text(std::size_t row, std::size_t column) const;
  /// Appends those of the columns from `first` up to `end` as CSV, each with a comma after it.
  void append_csv(std::string& out, std::size_t row, std::size_t first, std::size_t end) const;

 private:
  class State;
  explicit CaseReader(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace aq
