#include <algorithm>

#include "aq/core/format.hpp"
#include "aq/table/csv_writer.hpp"
#include "aq/table/read.hpp"
#include "table/inference/sheet.hpp"

namespace aq {
namespace {

bool needs_lers_format(const Sheet& sheet, const Table& table) {
  if (sheet.header.format != Format::lers) return false;
  for (std::size_t attribute = 0; attribute < table.attribute_count(); ++attribute) {
    if (table.column(attribute).has_missing()) return true;
  }
  return sheet.decision + 1 != sheet.columns.size() ||
         std::ranges::count(sheet.header.roles, Role::ignored) > 0;
}

std::string lers_header(const Sheet& sheet) {
  std::string text = "<";
  for (std::size_t column = 0; column < sheet.columns.size(); ++column) {
    const bool is_ignored = sheet.header.roles[column] == Role::ignored;
    text += column == sheet.decision ? " d" : (is_ignored ? " x" : " a");
  }
  return aq::format("{} >\n[ {} ]\n", text, joined(sheet.header.names, " "));
}

std::string csv_header(const Sheet& sheet) {
  std::vector<std::string> names = sheet.header.names;
  if (sheet.header.is_first_unnamed) names.front().clear();
  std::string text;
  append_csv_row(text, names);
  return text;
}

}  // namespace

void TypedTable::write(RowSpan rows, const Sink& sink) const { write_rows(rows, nullptr, sink); }

void TypedTable::write(RowSpan rows, const Table& relabelled, const Sink& sink) const {
  write_rows(rows, &relabelled, sink);
}

void TypedTable::write_rows(RowSpan rows, const Table* relabelled, const Sink& sink) const {
  const Sheet& sheet = *sheet_;
  const bool is_lers = needs_lers_format(sheet, table_);
  sink(is_lers ? lers_header(sheet) : csv_header(sheet));
  std::string line;
  for (const Row row : rows) {
    line.clear();
    for (std::size_t column = 0; column < sheet.columns.size(); ++column) {
      const Spellings& spellings = sheet.columns[column];
      const std::string_view cell =
          relabelled != nullptr && column == sheet.decision
              ? relabelled->schema().decision.values[relabelled->class_of(row)]
              : spellings.text(spellings.rows()[row]);
      if (is_lers) {
        line.append(cell) += ' ';
      } else {
        append_csv_cell(line, cell);
        line += ',';
      }
    }
    line.back() = '\n';
    sink(line);
  }
}

}  // namespace aq
