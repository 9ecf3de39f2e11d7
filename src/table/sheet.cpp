#include "table/sheet.hpp"

#include <algorithm>

#include "aq/core/error.hpp"
#include "aq/core/format.hpp"
#include "aq/core/parallel.hpp"
#include "aq/table/text.hpp"
#include "table/limits.hpp"
#include "table/words.hpp"

namespace aq {
namespace {

/// Applies the options that name columns.
class RoleAssigner {
 public:
  explicit RoleAssigner(Sheet& sheet)
      : sheet_(sheet), index_(sheet.header.names), given_by_(sheet.header.names.size()) {}

  void assign(const std::vector<std::string>& lists, Role role, std::string_view option) {
    for (const std::string& list : lists) {
      // A name may itself hold a comma.
      for (const std::string& name : index_.find(list) ? std::vector{list} : listed(list)) {
        assign(name, role, option);
      }
    }
  }

  std::size_t assign(const std::string& name, Role role, std::string_view option) {
    const std::optional<std::size_t> found = index_.find(name);
    const std::size_t column =
        found ? *found : find_column(sheet_.header.names, name, option, sheet_.name);
    if (!given_by_[column].empty() && given_by_[column] != option) {
      throw UsageError(aq::format("{} and {} both name the column {}: choose one",
                                  given_by_[column], option, cited(name)));
    }
    given_by_[column] = option;
    sheet_.header.roles[column] = role;
    return column;
  }

  std::string_view option_for(std::size_t column) const { return given_by_[column]; }

 private:
  Sheet& sheet_;
  NameIndex index_;
  std::vector<std::string_view> given_by_;
};

/// The decision is nominal whatever the file declares. Its role stays `nominal` only if the user or
/// the file insists on that.
void assign_roles(Sheet& sheet, const ReadOptions& options) {
  Header& header = sheet.header;
  sheet.decision = options.decision
                       ? find_column(header.names, *options.decision, "--decision", sheet.name)
                       : header.decision.value_or(header.names.size() - 1);
  Role& decision_role = header.roles[sheet.decision];
  if (decision_role != Role::nominal) decision_role = Role::unstated;
  if (options.ignore.empty() && options.nominal.empty() && options.numeric.empty() &&
      options.ordinal.empty()) {
    return;
  }
  RoleAssigner assigner(sheet);
  assigner.assign(options.ignore, Role::ignored, "--ignore");
  assigner.assign(options.nominal, Role::nominal, "--nominal");
  assigner.assign(options.numeric, Role::number, "--numeric");
  for (const Attribute& ordinal : options.ordinal) {
    header.domains[assigner.assign(ordinal.name, Role::ordinal, "--ordinal")] = ordinal.values;
  }
  if (decision_role == Role::unstated || decision_role == Role::nominal) return;
  throw UsageError(aq::format("{} names {}, which is the decision: choose another with --decision",
                              assigner.option_for(sheet.decision),
                              cited(header.names[sheet.decision])));
}

/// The last column is the decision by default; say so where the names suggest another.
void note_decision(const Sheet& sheet, const Monitor& monitor) {
  const std::vector<std::string>& names = sheet.header.names;
  const auto likelier = std::ranges::find_if(names, is_named_like_decision);
  if (likelier == names.end() || is_named_like_decision(names.back())) return;
  monitor.note(aq::format("{}: the decision is the last column, {}, not {} (--decision overrides)",
                          sheet.name, cited(names.back()), cited(*likelier)));
}

void count_rows(Sheet& sheet, const Records& records) {
  std::size_t expected = sheet.row_count == 0 ? 0 : sheet.line_of(sheet.row_count);
  for (const std::size_t line : records.lines) {
    if (line != expected) sheet.line_jumps.emplace_back(sheet.row_count, line);
    expected = line + 1;
    ++sheet.row_count;
  }
  if (sheet.row_count <= limits::rows && sheet.row_count * records.width <= limits::cells) return;
  throw DataError(
      aq::format("{}: line {}: the table is past the limit of {} rows or {} cells: use a sample",
                 sheet.name, records.lines.back(), limits::rows, limits::cells));
}

/// In tiles of rows, so that the records stay in the cache from one column to the next.
void add_columns(Sheet& sheet, const Records& records, std::span<const std::size_t> columns) {
  constexpr std::size_t tile = Spellings::tile_rows;
  for (std::size_t begin = 0; begin < records.size(); begin += tile) {
    for (const std::size_t column : columns) {
      sheet.columns[column].add(records, column, begin, std::min(begin + tile, records.size()));
    }
  }
  for (const std::size_t column : columns) {
    if (sheet.columns[column].bytes() <= limits::column_bytes) continue;
    throw DataError(
        aq::format("{}: the column is past the limit of {} MB of text: leave it out with --ignore",
                   cell_place(sheet.name, records.lines.back(), sheet.header.names[column]),
                   limits::column_bytes / limits::megabyte));
  }
}

/// Batches start small, to touch little memory for a small file. Once they are large, one thread
/// reads the next while the others take the columns of the last.
void read_rows(Sheet& sheet, RecordReader& reader, std::span<const std::size_t> columns,
               const Monitor& monitor) {
  constexpr std::size_t small_batch = 1U << 14U;
  constexpr std::size_t large_batch = 1U << 20U;
  Records records;
  Records coming;
  reader.read(records, small_batch);
  for (std::size_t bytes = 0; records.size() > 0;) {
    count_rows(sheet, records);
    bytes += records.cells.bytes();
    const std::size_t row_bytes = records.cells.bytes() / records.size();
    const std::size_t largest = std::clamp(bytes / 16, large_batch, 4 * large_batch);
    const std::size_t batch = std::clamp(Spellings::tile_rows * row_bytes, small_batch, largest);
    if (bytes < large_batch || thread_limit() == 1) {
      add_columns(sheet, records, columns);
      reader.read(records, batch);
    } else {
      const std::size_t parts = std::min(columns.size(), 3 * thread_limit());
      parallel_for(parts + 1, [&](std::size_t item) {
        if (item == 0) {
          reader.read(coming, largest);
          return;
        }
        const std::size_t begin = (item - 1) * columns.size() / parts;
        add_columns(sheet, records, columns.subspan(begin, item * columns.size() / parts - begin));
      });
      std::swap(records, coming);
    }
    const Input& input = reader.input();
    monitor.progress("reading", input.size() == 0 ? sheet.row_count : input.position(),
                     input.size());
  }
}

}  // namespace

std::size_t Sheet::line_of(Row row) const {
  const Row record = record_of(row);
  const auto jump = std::ranges::upper_bound(line_jumps, record, {},
                                             [](const auto& entry) { return entry.first; }) -
                    1;
  return jump->second + (record - jump->first);
}

void Sheet::keep_rows(RowList rows) {
  parallel_for(
      columns.size(),
      [&](std::size_t column) {
        if (columns[column].row_count() > 0) columns[column] = columns[column].of_rows(rows);
      },
      is_large());
  row_count = rows.size();
  records = std::move(rows);
}

void Sheet::fail(std::size_t column, Code spelling, std::string_view problem) const {
  const std::size_t line = line_of(columns[column].first_row_with(spelling));
  throw DataError(aq::format("{}: {} {}", cell_place(name, line, header.names[column]),
                             cited(columns[column].text(spelling)), problem));
}

Sheet read_sheet(Input input, const ReadOptions& options, const Monitor& monitor,
                 bool keeps_ignored) {
  const std::unique_ptr<RecordReader> reader = open_records(std::move(input), options, monitor);
  Sheet sheet{reader->input().name(), reader->header()};
  const std::size_t width = sheet.header.names.size();
  if (width == 1) {
    throw DataError(
        aq::format("{}: line {}: there is only one column, {}: a table needs attributes and a "
                   "decision; if it has them, name their separator with --delimiter",
                   sheet.name, sheet.header.line, cited(sheet.header.names.front())));
  }
  assign_roles(sheet, options);
  if (!options.decision && !sheet.header.decision) note_decision(sheet, monitor);
  std::vector<std::size_t> wanted;
  for (std::size_t column = 0; column < width; ++column) {
    if (keeps_ignored || sheet.header.roles[column] != Role::ignored) wanted.push_back(column);
  }
  sheet.columns.resize(width);
  read_rows(sheet, *reader, wanted, monitor);
  for (Spellings& column : sheet.columns) column.finish();
  return sheet;
}

}  // namespace aq
