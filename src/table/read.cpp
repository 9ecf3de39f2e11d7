#include "aq/table/read.hpp"

#include <algorithm>
#include <cmath>

#include "aq/core/error.hpp"
#include "aq/core/format.hpp"
#include "aq/core/parallel.hpp"
#include "table/limits.hpp"
#include "table/typing.hpp"

namespace aq {
namespace {

/// A column in its final form, or none if it is left out.
struct Converted {
  Attribute attribute;
  std::optional<Column> column;
  std::vector<std::string> notes;
  std::string assumption;
};

/// Turns a sheet into a table. Unless the cells are still needed, each column's text is freed as
/// soon as it is converted.
class TableMaker {
 public:
  TableMaker(Sheet& sheet, const ReadOptions& options, const Monitor& monitor, bool keeps_cells)
      : sheet_(sheet),
        options_(options),
        monitor_(monitor),
        keeps_cells_(keeps_cells),
        marks_(options.missing_marks, options.missing.value_or(Missing::plain),
               sheet.header.format == Format::lers),
        conventions_(options, sheet.header.may_have_decimal_commas) {}

  Table make() {
    const std::size_t records = sheet_.row_count;
    Coding decision = code_decision();
    check_for_units(decision);
    check_for_totals(decision);
    if (drop_undecided_rows(decision)) decision = code_decision();
    check_decision(decision);
    std::vector<Code> classes(sheet_.row_count);
    sheet_.columns[sheet_.decision].translate(decision.codes, classes.data());
    for (const std::string& text : decision.notes) note_column(sheet_.decision, text);

    Schema schema{{}, std::move(decision.attribute), options_.missing_marks, marks_.meaning()};
    std::vector<Column> columns = convert_attributes(schema.attributes);
    note_constant_columns(schema, columns);
    return {std::move(schema), std::move(columns), std::move(classes), sheet_.records,
            records - sheet_.row_count};
  }

 private:
  RawColumn raw(std::size_t column) const {
    return {sheet_, column, marks_, conventions_, options_.letter_case};
  }

  /// Always nominal; but among numbers, NA is missing here too.
  Coding code_decision() const {
    const RawColumn column = raw(sheet_.decision);
    bool are_numbers = column.role() == Role::unstated;
    for (Code spelling = 0; are_numbers && spelling < column.spellings().size(); ++spelling) {
      const std::string_view text = column.spellings().text(spelling);
      are_numbers = marks_.kind_of(text) || is_na_word(text) || plain_number(text);
    }
    return code_nominal(column, are_numbers ? is_na_word : nullptr);
  }

  bool drop_undecided_rows(const Coding& decision) {
    const auto is_class = [&](Code code) { return code < decision.levels(); };
    if (std::ranges::all_of(decision.codes, is_class)) return false;
    const std::string name = cited(decision.attribute.name);
    if (decision.levels() == 0) {
      throw DataError(
          aq::format("{}: no row has a value for the decision {}: name another column "
                     "with --decision",
                     sheet_.name, name));
    }
    RowList kept;
    Row row = 0;
    sheet_.columns[sheet_.decision].for_each([&](Code spelling) {
      if (is_class(decision.codes[spelling])) kept.push_back(row);
      ++row;
    });
    Row first = 0;
    while (first < kept.size() && kept[first] == first) ++first;
    note(aq::format("left out {} without a value for the decision {}, the first on line {}",
                    counted(sheet_.row_count - kept.size(), "row"), name, sheet_.line_of(first)));
    sheet_.keep_rows(std::move(kept));
    return true;
  }

  bool is_undecided(const Coding& decision, Row row) const {
    return decision.codes[sheet_.columns[sheet_.decision].at(row)] >= decision.levels();
  }

  /// A first row of words above numbers is no case, even if it lacks a decision.
  void check_for_units(const Coding& decision) const {
    if (!is_undecided(decision, 0)) return;
    for (std::size_t index = 0; index < sheet_.columns.size(); ++index) {
      const Spellings& column = sheet_.columns[index];
      if (sheet_.header.roles[index] != Role::unstated || column.size() < 6) continue;
      const std::string_view first = column.text(0);
      if (marks_.kind_of(first) || is_no_number(first) || is_quantity(first)) continue;
      Code spelling = 1;
      while (spelling < 6 && is_quantity(column.text(spelling))) ++spelling;
      if (spelling == 6)
        sheet_.fail(index, 0, "is not a number: if this row gives units, remove it");
    }
  }

  /// Nor is a last row that says "Total", and has no class or one of its own.
  void check_for_totals(const Coding& decision) const {
    const Row last = sheet_.row_count - 1;
    const auto is_new = [&](const Spellings& column) {
      return last >= 3 && column.first_row_with(column.at(last)) == last;
    };
    const Spellings& labels = sheet_.columns.front();
    if (labels.row_count() == 0 || !is_total_label(labels.text(labels.at(last)))) return;
    if (is_new(labels) &&
        (is_undecided(decision, last) || is_new(sheet_.columns[sheet_.decision]))) {
      sheet_.fail(0, labels.at(last), totals_row_problem);
    }
  }

  void check_decision(const Coding& decision) const {
    const std::vector<std::string>& classes = decision.attribute.values;
    const std::string name = cited(decision.attribute.name);
    const std::size_t rows = sheet_.row_count;
    const bool is_insisted_on = sheet_.header.roles[sheet_.decision] == Role::nominal;
    const auto doubt = [&] {
      return aq::format(
          "{}: the decision {} has {} different values in {} rows, like a measurement "
          "or an ID: name the column to predict with --decision, or insist with "
          "--nominal {}",
          sheet_.name, name, classes.size(), rows, name);
    };
    if (!is_insisted_on && rows > 20 && 5 * classes.size() >= 4 * rows) throw DataError(doubt());
    if (classes.size() > limits::classes) {
      throw DataError(
          aq::format("{}: the decision {} has {} classes, more than the limit of {}: "
                     "check --decision",
                     sheet_.name, name, classes.size(), limits::classes));
    }
    const auto is_fraction = [](const std::string& text) {
      const std::optional<double> number = plain_number(text);
      return number && *number != std::floor(*number);
    };
    if (!is_insisted_on && classes.size() > 20 &&
        (2 * classes.size() > rows || std::ranges::any_of(classes, is_fraction))) {
      monitor_.warn(doubt());
    }
    if (classes.size() == 1) {
      note(aq::format("all {} the one class {}", counted(rows, "row has", "rows have"),
                      cited(classes.front())));
    }
  }

  Converted convert(std::size_t index, bool may_leave_out) {
    Coding coding = code_attribute(raw(index));
    Converted converted;
    if (const auto kind = may_leave_out ? identifier_kind(raw(index), coding) : std::nullopt) {
      converted.notes = {"left out, as it " + *kind};
    } else {
      const Code levels = coding.levels();
      const bool has_missing =
          std::ranges::any_of(coding.codes, [levels](Code code) { return code >= levels; });
      converted = {
          std::move(coding.attribute),
          Column::filled(sheet_.row_count, levels, has_missing, std::move(coding.numbers),
                         [&](auto* out) { sheet_.columns[index].translate(coding.codes, out); }),
          std::move(coding.notes), std::move(coding.assumption)};
    }
    if (!keeps_cells_) std::exchange(sheet_.columns[index], {});
    return converted;
  }

  std::vector<Column> convert_attributes(std::vector<Attribute>& attributes) {
    constexpr Code sampled_spellings = 32;
    std::vector<std::size_t> wanted;
    for (std::size_t index = 0; index < sheet_.columns.size(); ++index) {
      if (index == sheet_.decision || sheet_.header.roles[index] == Role::ignored) continue;
      wanted.push_back(index);
      const Spellings& column = sheet_.columns[index];
      for (Code spelling = 0; spelling < std::min(column.size(), sampled_spellings); ++spelling) {
        conventions_.observe(column.text(spelling));
      }
    }
    std::vector<Converted> converted(wanted.size());
    parallel_for(
        wanted.size(),
        [&](std::size_t i) {
          converted[i] = convert(wanted[i], wanted.size() > 1);
          monitor_.progress("converting columns", i + 1, wanted.size());
        },
        sheet_.is_large());
    std::vector<Column> columns;
    std::vector<std::string> assumptions = {""};
    for (std::size_t i = 0; i < wanted.size(); ++i) {
      auto& [attribute, column, notes, assumption] = converted[i];
      for (const std::string& text : notes) note_column(wanted[i], text);
      if (std::ranges::count(assumptions, assumption) == 0)
        note(assumptions.emplace_back(assumption));
      if (!column) continue;
      attributes.push_back(std::move(attribute));
      columns.push_back(std::move(*column));
    }
    if (!columns.empty()) return columns;
    throw DataError(
        aq::format("{}: no attribute is left to learn from: check --ignore, or keep "
                   "a column that was left out with --nominal or --numeric",
                   sheet_.name));
  }

  void note_constant_columns(const Schema& schema, const std::vector<Column>& columns) const {
    std::vector<std::string> empty;
    std::vector<std::string> constant;
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const std::string& name = schema.attributes[i].name;
      if (columns[i].levels() == 0) empty.push_back(name);
      if (columns[i].levels() == 1 && !columns[i].has_missing()) constant.push_back(name);
    }
    for (const auto& [names, state] : {std::pair(&empty, "empty"), {&constant, "constant"}}) {
      if (names->empty()) continue;
      note(aq::format("{} {}: {}", counted(names->size(), "column is", "columns are"), state,
                      some_cited(*names)));
    }
  }

  void note(std::string_view text) const { monitor_.note(aq::format("{}: {}", sheet_.name, text)); }

  void note_column(std::size_t column, std::string_view text) {
    constexpr std::size_t most_notes = 40;
    if (++column_notes_ <= most_notes) {
      note(aq::format("column {}: {}", cited(sheet_.header.names[column]), text));
    } else if (column_notes_ == most_notes + 1) {
      note("there are more notes on columns, which are not shown");
    }
  }

  Sheet& sheet_;
  const ReadOptions& options_;
  const Monitor& monitor_;
  bool keeps_cells_;
  MissingMarks marks_;
  Conventions conventions_;
  std::size_t column_notes_ = 0;
};

Table table_of(Input input, const ReadOptions& options, const Monitor& monitor) {
  Sheet sheet = read_sheet(std::move(input), options, monitor, false);
  return TableMaker(sheet, options, monitor, false).make();
}

}  // namespace

Table read_table(const std::string& path, const ReadOptions& options, const Monitor& monitor) {
  return table_of(Input::of_file(path, options.encoding), options, monitor);
}

Table parse_table(std::string_view text, const ReadOptions& options, const Monitor& monitor) {
  return table_of(Input::of_text(text, options.encoding), options, monitor);
}

TypedTable::TypedTable(const std::string& path, const ReadOptions& options, const Monitor& monitor)
    : sheet_(std::make_shared<Sheet>(
          read_sheet(Input::of_file(path, options.encoding), options, monitor, true))),
      table_(TableMaker(*sheet_, options, monitor, true).make()) {}

}  // namespace aq
