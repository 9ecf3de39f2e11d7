#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "aq/core/monitor.hpp"
#include "aq/table/read_options.hpp"
#include "aq/table/table.hpp"

namespace aq {

/// Reads a CSV, ARFF or LERS data file, gzipped or not; `-` is standard input. Nominal values and
/// classes are coded in order of first appearance. The table has at least one row.
Table read_table(const std::string& path, const ReadOptions& options = {},
                 const Monitor& monitor = {});

/// The same from a file's text.
Table parse_table(std::string_view text, const ReadOptions& options = {},
                  const Monitor& monitor = {});

struct Sheet;

/// A table that also keeps its cells as typed, so that rows can be written out again.
class TypedTable {
 public:
  using Sink = std::function<void(std::string_view)>;

  explicit TypedTable(const std::string& path, const ReadOptions& options = {},
                      const Monitor& monitor = {});

  const Table& table() const { return table_; }

  /// Writes the header and `rows` with all the file's columns, as CSV; a LERS file whose missing
  /// values or declarations CSV cannot state is written as a LERS file.
  void write(RowSpan rows, const Sink& sink) const;
  /// The same with the classes of `relabelled`, which has the rows of table(), as the decision.
  void write(RowSpan rows, const Table& relabelled, const Sink& sink) const;
  /// Writes all the rows with only these attributes of table(), and then the decision.
  void write_columns(std::span<const std::size_t> attributes, const Sink& sink) const;

 private:
  void write_rows(RowSpan rows, RowSpan columns, const Table* relabelled, const Sink& sink) const;

  std::shared_ptr<Sheet> sheet_;
  Table table_;
};

}  // namespace aq
