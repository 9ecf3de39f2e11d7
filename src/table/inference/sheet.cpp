#include "table/inference/sheet.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <mutex>

#include "aq/core/error.hpp"
#include "aq/core/format.hpp"
#include "aq/core/parallel.hpp"
#include "table/limits.hpp"

namespace aq {
namespace {

/// Reads the records in batches. A batch passes through stages: it is split, and then each group of
/// columns takes its cells. Threads follow one another through the stages, each with a batch that
/// stays in its own cache. None can overtake, as it holds one stage until it has the next.
class RowReader {
 public:
  RowReader(Sheet& sheet, RecordReader& reader, std::span<const std::size_t> columns,
            const TableLimits& limits, const Monitor& monitor)
      : sheet_(sheet), reader_(reader), columns_(columns), limits_(limits), monitor_(monitor) {}

  void read() {
    // Splitting is about a third of the work, so more threads would only wait for it.
    constexpr std::size_t most_threads = 4;
    constexpr std::size_t bytes_worth_threads = 1U << 18U;
    for (Records records; bytes_ < bytes_worth_threads;) {
      if (!pass(records, 1)) return;
    }
    const std::size_t threads = std::min(thread_limit(), most_threads);
    parallel_for(threads, [&](std::size_t) {
      for (Records records; pass(records, threads == 1 ? 1 : groups_.size());) continue;
    });
  }

 private:
  bool pass(Records& records, std::size_t groups) {
    std::unique_lock stage(splitting_);
    try {
      if (has_failed_ || !split(records)) return false;
      for (std::size_t group = 0; group < groups; ++group) {
        stage = std::unique_lock(groups_[group]);
        if (has_failed_) return false;
        const std::size_t begin = group * columns_.size() / groups;
        add(records, columns_.subspan(begin, (group + 1) * columns_.size() / groups - begin));
      }
    } catch (...) {
      has_failed_ = true;
      throw;
    }
    return true;
  }

  /// Batches start small, to touch little memory for a small file, and grow to a tile of rows or
  /// enough to be worth handing a stage over.
  bool split(Records& records) {
    const std::size_t tile_bytes = Spellings::tile_rows * bytes_ / (sheet_.row_count + 1);
    const std::size_t usual = std::clamp<std::size_t>(bytes_ / 16, 1U << 13U, 1U << 18U);
    if (!reader_.read(records, std::clamp(tile_bytes, usual, 4 * limits::megabyte))) return false;
    const Input& input = reader_.input();
    if (bytes_ == 0) reserve(records.size() * input.size() / records.cells.bytes());
    sheet_.conventions.sample(records.cells);
    bytes_ += records.cells.bytes();
    count_rows(records);
    monitor_.progress("reading", input.size() == 0 ? sheet_.row_count : input.position(),
                      input.size());
    return true;
  }

  /// Growing by steps would touch twice the memory.
  void reserve(std::size_t likely_rows) {
    const std::size_t rows = std::min(likely_rows + likely_rows / 8, limits_.rows);
    for (const std::size_t column : columns_) sheet_.columns[column].reserve(rows);
  }

  void count_rows(const Records& records) {
    std::size_t& rows = sheet_.row_count;
    std::size_t expected = rows == 0 ? 0 : sheet_.line_of(rows);
    for (const std::size_t line : records.lines) {
      if (line != expected) sheet_.line_jumps.emplace_back(rows, line);
      expected = line + 1;
      ++rows;
    }
    sheet_.check_size(limits_);
  }

  /// In tiles of rows, so that the records stay in the cache from one column to the next.
  void add(const Records& records, std::span<const std::size_t> columns) {
    CodeList::Tile found{};
    for (std::size_t begin = 0; begin < records.size(); begin += Spellings::tile_rows) {
      const std::size_t count = std::min(Spellings::tile_rows, records.size() - begin);
      for (const std::size_t column : columns) {
        sheet_.columns[column].add(records.column(column, begin), count, found);
      }
    }
    for (const std::size_t column : columns)
      sheet_.check_size(column, records.lines.back(), limits_);
  }

  Sheet& sheet_;
  RecordReader& reader_;
  std::span<const std::size_t> columns_;
  const TableLimits& limits_;
  const Monitor& monitor_;
  std::size_t bytes_ = 0;
  std::mutex splitting_;
  std::array<std::mutex, 8> groups_;
  std::atomic<bool> has_failed_ = false;
};

}  // namespace

std::size_t Sheet::line_of(Row row) const {
  const Row record = record_of(row);
  if (header.line == 0) return record + 1;
  const auto jump = std::ranges::upper_bound(line_jumps, record, {},
                                             [](const auto& entry) { return entry.first; }) -
                    1;
  return jump->second + (record - jump->first);
}

void Sheet::keep_rows(RowList rows) {
  parallel_for(
      columns.size(),
      [&](std::size_t column) {
        if (columns[column].size() > 0) columns[column] = columns[column].of_rows(rows);
      },
      is_large());
  row_count = rows.size();
  for (Row& row : rows) row = record_of(row);
  records = std::move(rows);
}

std::string Sheet::place(Row row, std::size_t column) const {
  return cell_place(name, line_of(row), header.names[column], line_unit());
}

void Sheet::check_size(const TableLimits& limits) const {
  if (row_count <= limits.rows && row_count * columns.size() <= limits.cells) return;
  throw DataError(aq::format(
      "{}: {} {}: the table is past the limit of {}: use a sample", name, line_unit(),
      line_of(row_count - 1),
      row_count > limits.rows ? counted(limits.rows, "row") : counted(limits.cells, "cell")));
}

void Sheet::check_size(std::size_t column, std::size_t line, const TableLimits& limits) const {
  const Spellings& spellings = columns[column];
  const bool has_too_many = !spellings.is_listing() && spellings.size() > limits.values;
  if (!has_too_many && spellings.bytes() <= limits.column_bytes) return;
  throw DataError(aq::format(
      "{}: the column is past the limit of {}: leave it out with --ignore",
      cell_place(name, line, header.names[column], line_unit()),
      has_too_many ? counted(limits.values, "different value")
                   : aq::format("{} MB of text", limits.column_bytes / limits::megabyte)));
}

void Sheet::fail(std::size_t column, Code spelling, std::string_view problem) const {
  throw DataError(aq::format("{}: {} {}", place(columns[column].first_row_with(spelling), column),
                             cited(columns[column].text(spelling)), problem));
}

Sheet read_sheet(Input input, const ReadOptions& options, const Monitor& monitor,
                 bool keeps_ignored) {
  const std::unique_ptr<RecordReader> reader = open_records(std::move(input), options, monitor);
  Sheet sheet{reader->input().name(), reader->header(), {reader->header(), options}};
  const std::size_t width = sheet.header.names.size();
  if (width == 1) {
    throw DataError(
        aq::format("{}: line {}: there is only one column, {}: a table needs attributes and a "
                   "decision; if it has them, name their separator with --delimiter",
                   sheet.name, sheet.header.line, cited(sheet.header.names.front())));
  }
  assign_roles(sheet, options, monitor);
  std::vector<std::size_t> wanted;
  for (std::size_t column = 0; column < width; ++column) {
    if (keeps_ignored || sheet.is_needed(column)) wanted.push_back(column);
  }
  sheet.columns.resize(width);
  RowReader(sheet, *reader, wanted, options.limits, monitor).read();
  for (Spellings& column : sheet.columns) column.finish();
  return sheet;
}

}  // namespace aq
