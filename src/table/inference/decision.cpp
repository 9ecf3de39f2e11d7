#include <algorithm>

#include "aq/core/format.hpp"
#include "table/inference/coding.hpp"
#include "table/limits.hpp"

namespace aq {
namespace {

bool is_undecided(const Sheet& sheet, const Coding& decision, Row row) {
  return decision.codes[sheet.columns[sheet.decision].rows()[row]] >= decision.levels();
}

/// A first row of words above numbers is no case, even if it lacks a decision.
void check_for_units(const Sheet& sheet, const Coding& decision) {
  constexpr Code sampled = 6;
  if (!is_undecided(sheet, decision, 0)) return;
  for (std::size_t index = 0; index < sheet.columns.size(); ++index) {
    const Spellings& column = sheet.columns[index];
    if (sheet.header.roles[index] != Role::unstated || column.size() < sampled ||
        column.held_type())
      continue;
    const std::string_view first = column.text(0);
    if (sheet.conventions.marks().kind_of(first) || is_no_number(first) || is_quantity(first)) {
      continue;
    }
    Code spelling = 1;
    while (spelling < sampled && is_quantity(column.text(spelling))) ++spelling;
    if (spelling < sampled) continue;
    sheet.fail(index, 0, "is not a number: if this row gives units, remove it");
  }
}

/// It is like a case if it shares its label or its class with another row.
LastRow last_row(const Sheet& sheet, const Coding& decision) {
  const Row last = sheet.row_count - 1;
  const auto recurs = [last](const Spellings& column) {
    return column.first_row_with(column.rows()[last]) < last;
  };
  const Spellings& labels = sheet.columns.front();
  if (labels.size() == 0 || labels.held_type()) return {};
  return {last, labels.text(labels.rows()[last]),
          recurs(labels) ||
              (!is_undecided(sheet, decision, last) && recurs(sheet.columns[sheet.decision]))};
}

void drop_undecided_rows(Sheet& sheet, const Coding& decision, const Monitor& monitor) {
  const std::string name = cited(decision.attribute.name);
  if (decision.levels() == 0) {
    throw DataError(aq::format(
        "{}: no row has a value for the decision {}: name another column with --decision",
        sheet.name, name));
  }
  RowList kept;
  for (Row row = 0; row < sheet.row_count; ++row) {
    if (!is_undecided(sheet, decision, row)) kept.push_back(row);
  }
  Row first = 0;
  while (!is_undecided(sheet, decision, first)) ++first;
  monitor.note(aq::format("{}: left out {} without a value for the decision {}, the first on {} {}",
                          sheet.name, counted(sheet.row_count - kept.size(), "row"), name,
                          sheet.line_unit(), sheet.line_of(first)));
  sheet.keep_rows(std::move(kept));
}

void check_classes(const Sheet& sheet, const Attribute& decision, const Monitor& monitor) {
  const std::vector<std::string>& classes = decision.values;
  const std::size_t rows = sheet.row_count;
  const bool is_open = sheet.header.roles[sheet.decision] == Role::unstated;
  const auto doubt = [&] {
    return aq::format(
        "{0}: the decision {1} has {2} different values in {3} rows, like a measurement or an ID: "
        "name the column to predict with --decision, or insist with --nominal {1}",
        sheet.name, cited(decision.name), classes.size(), rows);
  };
  if (is_open && rows > 20 && 5 * classes.size() >= 4 * rows) throw DataError(doubt());
  if (classes.size() > limits::classes) {
    throw DataError(aq::format(
        "{}: the decision {} has {} classes, more than the limit of {}: check --decision",
        sheet.name, cited(decision.name), classes.size(), limits::classes));
  }
  if (is_open && classes.size() > 20 &&
      (2 * classes.size() > rows ||
       2 * std::ranges::count_if(classes, is_quantity) > std::ssize(classes))) {
    monitor.warn(doubt());
  }
  if (classes.size() == 1) {
    monitor.note(aq::format("{}: all {} the one class {}", sheet.name,
                            counted(rows, "row has", "rows have"), cited(classes.front())));
  }
}

Coding code_classes(const Sheet& sheet) {
  const RawColumn column{sheet, sheet.decision};
  if (column.role() != Role::verbatim) return code_nominal(column);
  Coding coding{{column.name(), Type::nominal}};
  Dictionary classes;
  classes.code_of("");
  for (Code spelling = 0; spelling < column.spellings().size(); ++spelling) {
    coding.codes.push_back(classes.code_of(column.spellings().untrimmed(spelling)));
  }
  for (Code code = 1; code < classes.size(); ++code) {
    coding.attribute.values.emplace_back(classes[code]);
  }
  for (Code& code : coding.codes) code = code == 0 ? coding.levels() : code - 1;
  return coding;
}

}  // namespace

Coding code_decision(Sheet& sheet, const Monitor& monitor) {
  Coding decision = code_classes(sheet);
  check_for_units(sheet, decision);
  check_for_totals(last_row(sheet, decision), sheet.place(sheet.row_count - 1, 0));
  if (decision.has_missing()) {
    drop_undecided_rows(sheet, decision, monitor);
    decision = code_classes(sheet);
  }
  check_classes(sheet, decision.attribute, monitor);
  return decision;
}

}  // namespace aq
