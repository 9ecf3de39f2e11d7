#include "aq/validate/folds_file.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>

#include "aq/core/error.hpp"
#include "aq/core/format.hpp"
#include "table/records/lines.hpp"
#include "table/text/numbers.hpp"

namespace aq {
namespace {

constexpr std::size_t largest_folds_file = std::size_t{1} << 30U;

/// The next word of `line`, which is taken off it; empty at the end.
std::string_view take_word(std::string_view& line) {
  const auto separates = [](char c) {
    return c == ' ' || c == ',' || c == ';' || c == '\t' || c == '"' || c == '\n';
  };
  const auto* const first = std::ranges::find_if_not(line, separates);
  const auto* const last = std::find_if(first, line.end(), separates);
  line = {last, line.end()};
  return {first, last};
}

/// It starts with a name, or with the empty one that R and pandas put over their row numbers.
bool is_header(std::string_view line) {
  if (line.starts_with(',') || line.starts_with("\"\"")) return true;
  const std::string_view word = take_word(line);
  return !word.empty() && std::isalpha(word.front() & 0xff) != 0;
}

/// Read as a real number, because NumPy and pandas write `3.0`.
std::optional<Fold> parse_fold(std::string_view word) {
  const std::optional<double> number = plain_number(word);
  if (number == -1) return never_tested;
  if (!number || *number < 0 || *number >= never_tested || *number != std::floor(*number)) {
    return std::nullopt;
  }
  return static_cast<Fold>(*number);
}

/// Each column of numbers.
std::vector<Partition> parse_columns(Lines& lines) {
  const std::string& source = lines.input().name();
  std::vector<Partition> columns(1);
  std::size_t bytes = 0;
  for (std::string_view line = lines.next(); !line.empty(); line = lines.next()) {
    const std::size_t number = lines.number();
    bytes += line.size();
    if (bytes > largest_folds_file) lines.fail(number, "a folds file may have at most 1 GB");
    if (number == 1 && is_header(line)) continue;
    const bool is_first = columns.front().empty();
    std::size_t found = 0;
    for (std::string_view word = take_word(line); !word.empty(); word = take_word(line), ++found) {
      const std::optional<Fold> fold = parse_fold(word);
      if (!fold) {
        throw DataError(aq::format(
            "{}, line {}: {} is not a fold: write a whole number, or -1 for a row never tested",
            source, number, cited(word)));
      }
      if (is_first) columns.resize(found + 1);
      if (found < columns.size()) columns[found].push_back(*fold);
    }
    if (found == 0 || found == columns.size()) continue;
    throw DataError(aq::format("{}, line {}: {} where earlier lines have {}, one for each repeat",
                               source, number, counted(found, "fold number"), columns.size()));
  }
  return columns;
}

/// A first column of row numbers would pass for a repeat by leave-one-out.
void drop_row_numbers(std::vector<Partition>& columns, const std::string& source) {
  const auto is_all_different = [](const Partition& column) {
    return tested_folds(column).size() == column.size();
  };
  if (columns.size() == 1 || !is_all_different(columns[0]) || is_all_different(columns[1])) return;
  if (!std::ranges::is_sorted(columns[0])) {
    throw DataError(aq::format(
        "{}: its first column holds row numbers, and they are out of order: sort the lines by it",
        source));
  }
  columns.erase(columns.begin());
}

Partition by_row(const Partition& lines, const Table& table, const std::string& source) {
  if (lines.size() == table.row_count()) return lines;
  if (lines.size() != table.record_count()) {
    throw DataError(aq::format(
        "{} has folds for {}, but the table has {}: give one line a row{}", source,
        counted(lines.size(), "row"), table.record_count(),
        lines.size() == table.record_count() + 1 ? ", and no header that is a number" : ""));
  }
  Partition partition(table.row_count());
  for (Row row = 0; row < partition.size(); ++row) {
    partition[row] = lines[table.row_number(row) - 1];
  }
  return partition;
}

}  // namespace

FoldsFile::FoldsFile(const std::string& path) {
  Lines lines(Input::of_file(path));
  name_ = lines.input().name();
  columns_ = parse_columns(lines);
  drop_row_numbers(columns_, name_);
}

std::vector<Partition> FoldsFile::partitions_of(const Table& table) const {
  std::vector<Partition> partitions;
  for (const Partition& column : columns_) {
    const auto [least, most] =
        std::ranges::minmax(partitions.emplace_back(by_row(column, table, name_)));
    if (least != most) continue;
    throw DataError(aq::format("{} gives all rows the same number, which leaves none to {}", name_,
                               most == never_tested ? "test" : "train on"));
  }
  return partitions;
}

std::string folds_text(std::span<const Partition> partitions, const Table& table) {
  std::string text;
  Row row = 0;
  for (std::size_t record = 1; record <= table.record_count(); ++record) {
    const bool has_decision = row < table.row_count() && table.row_number(row) == record;
    for (const Partition& partition : partitions) {
      const Fold fold = has_decision ? partition[row] : never_tested;
      text += fold == never_tested ? "-1" : std::to_string(fold);
      text += ' ';
    }
    text.back() = '\n';
    if (has_decision) ++row;
  }
  return text;
}

}  // namespace aq
