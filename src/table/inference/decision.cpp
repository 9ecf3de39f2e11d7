#include <algorithm>
#include <cmath>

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

/// Nor is one whose every cell is a word that occurs nowhere else, above columns of few values.
void check_for_second_header(const Sheet& sheet, const Coding& decision) {
  if (sheet.row_count < 20 || sheet.header.format != Format::csv) return;
  if (sheet.header.roles[sheet.decision] != Role::unstated || is_undecided(sheet, decision, 0))
    return;
  const auto is_repetitive = [&sheet](const Spellings& column) {
    return column.size() > 0 && 5 * std::size_t{column.size()} <= sheet.row_count;
  };
  const auto starts_with_own_word = [](const Spellings& column) {
    return column.size() == 0 ||
           (!column.held_type() && !is_quantity(column.text(0)) && column.counts().front() == 1);
  };
  const Spellings& classes = sheet.columns[sheet.decision];
  if (is_repetitive(classes) && starts_with_own_word(classes) &&
      std::ranges::count_if(sheet.columns, is_repetitive) > 1 &&
      std::ranges::all_of(sheet.columns, starts_with_own_word)) {
    std::size_t first = 0;
    while (sheet.columns[first].size() == 0 || sheet.columns[first].text(0).empty()) ++first;
    sheet.fail(first, 0,
               aq::format("starts a row like no other, as units or a second header would: remove "
                          "the row, or insist with --nominal {}",
                          cited(decision.attribute.name)));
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

/// Whether many classes are all amounts or dates. Whole numbers may be labels, unless they are
/// named like money, or are very many, far apart and of different lengths.
bool are_quantities(const Attribute& decision) {
  const std::vector<std::string>& classes = decision.values;
  if (!std::ranges::all_of(classes, is_quantity)) return false;
  std::vector<double> numbers;
  for (const std::string& label : classes) {
    const std::optional<double> number = plain_number(label);
    if (!number || *number != std::floor(*number)) return true;
    numbers.push_back(*number);
  }
  if (is_named_like_code(decision.name, Naming::label) || is_named_like_decision(decision.name)) {
    return false;
  }
  const auto [low, high] = std::ranges::minmax(numbers);
  const auto count = static_cast<double>(numbers.size());
  return is_named_like_money(decision.name) ||
         (count > 100 && high - low > 3 * count &&
          std::floor(std::log10(high)) > std::log10(std::max(low, 1.0)));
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
  if (is_open && rows > 20 &&
      (5 * classes.size() >= 4 * rows || (classes.size() > 20 && are_quantities(decision)))) {
    throw DataError(doubt());
  }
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
  check_for_second_header(sheet, decision);
  check_for_totals(last_row(sheet, decision), sheet.place(sheet.row_count - 1, 0));
  if (decision.has_missing()) {
    drop_undecided_rows(sheet, decision, monitor);
    decision = code_classes(sheet);
  }
  check_classes(sheet, decision.attribute, monitor);
  return decision;
}

}  // namespace aq
