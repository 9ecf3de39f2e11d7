#pragma once

#include <string>
#include <string_view>

#include "aq/table/read.hpp"

namespace aq::test {

/// What reading a file came to.
struct Reading {
  /// `name:type` for each attribute and the decision's name, then the rows; `|` ends each line.
  std::string table;
  /// Notes and warnings, a line each.
  std::string notes;
  std::string error;
};

/// Missing cells show as `?`, `?lost`, `?any` and `?concept`; unseen values as `!`.
std::string shown(const Attribute& attribute, Cell cell);
std::string shown(const Table& table);

Reading read(std::string_view text, const ReadOptions& options = {});

/// The same through a CaseReader, without the line of names.
Reading stream(std::string_view text, const Schema& schema, const ReadOptions& options = {});

/// Reads the cells as a column `name` beside a decision, separated by tabs. `table` is then the
/// column's type and its cells.
Reading read_column(std::initializer_list<std::string_view> cells, const ReadOptions& options = {},
                    std::string_view name = "x");

}  // namespace aq::test
