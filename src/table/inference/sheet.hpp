#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "aq/table/table.hpp"
#include "table/conversion/conventions.hpp"
#include "table/inference/spellings.hpp"

namespace aq {

/// A whole file as typed, before any column has a type.
struct Sheet {
  std::string name;
  /// With the roles that the options give.
  Header header;
  Conventions conventions;
  std::size_t decision = 0;
  /// The columns of the Design, which are read even if their role is `ignored`.
  std::optional<std::size_t> group;
  std::optional<std::size_t> time;
  std::optional<std::size_t> weights;
  /// By column, whether an option gave its role.
  std::vector<bool> is_insisted_on;
  /// Those of ignored columns are empty, unless the cells are to be written again.
  std::vector<Spellings> columns;
  std::size_t row_count = 0;
  /// Each row's place among the file's records; empty while no record is left out.
  RowList records;
  /// The line of each record that does not start on the line after the one before. Empty for
  /// columns in memory, whose rows are numbered instead.
  std::vector<std::pair<Row, std::size_t>> line_jumps;

  bool is_needed(std::size_t column) const {
    return header.roles[column] != Role::ignored || column == group || column == time ||
           column == weights;
  }
  Row record_of(Row row) const { return records.empty() ? row : records[row]; }
  std::size_t line_of(Row row) const;
  std::string_view line_unit() const { return header.line == 0 ? "row" : "line"; }
  /// How a message about a cell starts.
  std::string place(Row row, std::size_t column) const;
  /// Whether converting the columns is worth more than one thread.
  bool is_large() const { return row_count * columns.size() > 100'000; }

  void keep_rows(RowList rows);

  /// These throw a DataError about the last row, and about a column as far as `line`.
  void check_size(const TableLimits& limits) const;
  void check_size(std::size_t column, std::size_t line, const TableLimits& limits) const;

  /// Throws a DataError about the first cell with that spelling; `problem` follows its text.
  [[noreturn]] void fail(std::size_t column, Code spelling, std::string_view problem) const;
};

/// Chooses the decision, and applies the options that name columns.
void assign_roles(Sheet& sheet, const ReadOptions& options, const Monitor& monitor);

Sheet read_sheet(Input input, const ReadOptions& options, const Monitor& monitor,
                 bool keeps_ignored);

/// Each column's text is freed as soon as it is converted, unless the table `keeps_cells`.
Table table_of(Sheet& sheet, const ReadOptions& options, const Monitor& monitor, bool keeps_cells);

}  // namespace aq
