#include <algorithm>

#include "aq/core/format.hpp"
#include "aq/core/parallel.hpp"
#include "aq/table/csv_writer.hpp"
#include "aq/table/read.hpp"
#include "table/inference/sheet.hpp"

namespace aq {
namespace {

constexpr std::size_t cells_per_run = 1U << 16U;

bool needs_lers_format(const Sheet& sheet, RowSpan columns, const Table& table) {
  if (sheet.header.format != Format::lers) return false;
  for (std::size_t attribute = 0; attribute < table.attribute_count(); ++attribute) {
    if (table.column(attribute).has_missing()) return true;
  }
  return sheet.decision != columns.back() || std::ranges::any_of(columns, [&sheet](Row column) {
           return sheet.header.roles[column] == Role::ignored;
         });
}

std::vector<std::string> names_of_columns(const Sheet& sheet, RowSpan columns) {
  std::vector<std::string> names;
  for (const Row column : columns) names.push_back(sheet.header.names[column]);
  return names;
}

std::string lers_header(const Sheet& sheet, RowSpan columns) {
  std::string text = "<";
  for (const Row column : columns) {
    const bool is_ignored = sheet.header.roles[column] == Role::ignored;
    text += column == sheet.decision ? " d" : (is_ignored ? " x" : " a");
  }
  return aq::format("{} >\n[ {} ]\n", text, joined(names_of_columns(sheet, columns), " "));
}

std::string csv_header(const Sheet& sheet, RowSpan columns) {
  std::vector<std::string> names = names_of_columns(sheet, columns);
  if (sheet.header.is_first_unnamed && columns.size() == sheet.columns.size() &&
      columns.front() == 0) {
    names.front().clear();
  }
  std::string text;
  append_csv_row(text, names);
  return text;
}

/// By column, each spelling or new class as it is written, with the separator that follows it.
std::vector<CellList> written_cells(const Sheet& sheet, RowSpan columns, const Table* relabelled,
                                    bool is_lers) {
  std::vector<CellList> written(sheet.columns.size());
  const auto escape = [&](std::size_t place) {
    const Row column = columns[place];
    const char separator = place + 1 == columns.size() ? '\n' : (is_lers ? ' ' : ',');
    const auto add = [&](std::string_view text) {
      std::string cell(is_lers ? text : "");
      if (!is_lers) append_csv_cell(cell, text);
      written[column].add(cell += separator);
    };
    if (relabelled != nullptr && column == sheet.decision) {
      std::ranges::for_each(relabelled->schema().decision.values, add);
      return;
    }
    const Spellings& typed = sheet.columns[column];
    for (Code spelling = 0; spelling < typed.size(); ++spelling) add(typed.text(spelling));
  };
  parallel_for(columns.size(), escape, sheet.is_large());
  return written;
}

}  // namespace

void TypedTable::write(RowSpan rows, const Sink& sink) const {
  write_rows(rows, first_rows(sheet_->columns.size()), nullptr, sink);
}

void TypedTable::write(RowSpan rows, const Table& relabelled, const Sink& sink) const {
  write_rows(rows, first_rows(sheet_->columns.size()), &relabelled, sink);
}

void TypedTable::write_columns(std::span<const std::size_t> attributes, const Sink& sink) const {
  const std::vector<std::string>& names = sheet_->header.names;
  RowList columns;
  for (const std::size_t attribute : attributes)
    columns.push_back(std::ranges::find(names, table_.attribute(attribute).name) - names.begin());
  columns.push_back(sheet_->decision);
  write_rows(table_.all_rows(), columns, nullptr, sink);
}

void TypedTable::write_rows(RowSpan rows, RowSpan columns, const Table* relabelled,
                            const Sink& sink) const {
  const Sheet& sheet = *sheet_;
  const bool is_lers = needs_lers_format(sheet, columns, table_);
  sink(is_lers ? lers_header(sheet, columns) : csv_header(sheet, columns));

  const std::size_t width = sheet.columns.size();
  const std::size_t replaced = relabelled == nullptr ? width : sheet.decision;
  const std::vector<CellList> written = written_cells(sheet, columns, relabelled, is_lers);
  const std::size_t rows_per_run = cells_per_run / columns.size() + 1;
  std::vector<std::string> runs(4 * thread_limit());
  const auto fill = [&](std::size_t run) {
    const RowSpan rest = rows.subspan(std::min(rows.size(), run * rows_per_run));
    std::string text = std::move(runs[run]);
    text.clear();
    for (const Row row : rest.first(std::min(rest.size(), rows_per_run))) {
      for (const Row column : columns) {
        text += written[column][column == replaced ? relabelled->class_of(row)
                                                   : sheet.columns[column].rows()[row]];
      }
    }
    runs[run] = std::move(text);
  };
  for (; !rows.empty(); rows = rows.subspan(std::min(rows.size(), runs.size() * rows_per_run))) {
    parallel_for(runs.size(), fill, rows.size() > rows_per_run);
    for (const std::string& run : runs) sink(run);
  }
}

}  // namespace aq
