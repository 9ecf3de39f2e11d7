#include "aq/table/read.hpp"

#include <algorithm>
#include <utility>

#include "aq/core/error.hpp"
#include "aq/core/format.hpp"
#include "aq/core/parallel.hpp"
#include "aq/table/text.hpp"
#include "table/inference/coding.hpp"

// records/ splits a file into cells, inference/ finds each column's type, and conversion/ reads
// text as that type. All three use text/, which knows how numbers, dates and words are spelt.

namespace aq {
namespace {

class TableMaker {
 public:
  TableMaker(Sheet& sheet, const Monitor& monitor, bool keeps_cells)
      : sheet_(sheet), monitor_(monitor), keeps_cells_(keeps_cells) {}

  Table make(const ReadOptions& options) {
    const std::size_t records = sheet_.row_count;
    drop_weightless_rows(sheet_, monitor_);
    Coding decision = code_decision(sheet_, monitor_);
    note_column(sheet_.decision, decision);
    design_ = design_of(sheet_);
    Schema schema{{},
                  std::move(decision.attribute),
                  options.missing_marks,
                  sheet_.conventions.marks().meaning(),
                  {sheet_.conventions.letter_case(), options.decimal, options.date_format}};
    std::vector<Code> classes;
    std::vector<Column> columns;
    const auto convert_part = [&](std::size_t part) {
      if (part == 0) columns = convert_attributes(schema.attributes);
      if (part == 1) classes = classes_by(decision.codes);
    };
    parallel_for(2, convert_part, sheet_.is_large());
    note_constant_columns(schema, columns);
    return {std::move(schema), std::move(columns),         std::move(classes),
            sheet_.records,    records - sheet_.row_count, std::move(design_)};
  }

 private:
  std::vector<Code> classes_by(const std::vector<Code>& codes) const {
    std::vector<Code> classes(sheet_.row_count);
    sheet_.columns[sheet_.decision].rows().with_codes([&](const auto* spellings) {
      for (Code& code : classes) code = codes[*spellings++];
    });
    return classes;
  }

  struct Converted {
    /// Its attribute and its notes.
    Coding coding;
    Screening screening;
    std::optional<Column> column;
  };

  Converted convert(std::size_t index, bool may_leave_out) {
    const RawColumn raw{sheet_, index};
    Converted result{code_attribute(raw)};
    Coding& coding = result.coding;
    if (may_leave_out) result.screening = screen(raw, coding);
    if (result.screening.is_left_out) return result;
    Spellings& spellings = sheet_.columns[index];
    CodeList codes = keeps_cells_ ? spellings.rows() : std::exchange(spellings, {}).take_rows();
    const Code levels = coding.levels();
    const bool has_missing = coding.has_missing();
    codes.translate(std::exchange(coding.codes, {}), levels + (has_missing ? missing_kinds : 0));
    result.column.emplace(std::move(codes), levels, has_missing, std::move(coding.numbers));
    return result;
  }

  /// Of several columns that were left out, the one with the fewest groups keeps most together.
  void offer_groups(std::size_t index, std::vector<Code> groups) {
    if (sheet_.group || groups.empty()) return;
    if (!design_.groups.empty() && std::ranges::max(design_.groups) <= std::ranges::max(groups)) {
      return;
    }
    design_.group_name = sheet_.header.names[index];
    design_.groups = std::move(groups);
    design_.are_groups_inferred = true;
  }

  std::vector<Column> convert_attributes(std::vector<Attribute>& attributes) {
    std::vector<std::size_t> wanted;
    for (std::size_t index = 0; index < sheet_.columns.size(); ++index) {
      if (sheet_.header.roles[index] == Role::ignored) continue;
      if (index != sheet_.decision) wanted.push_back(index);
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
    columns.reserve(wanted.size());
    attributes.reserve(wanted.size());
    for (std::size_t i = 0; i < wanted.size(); ++i) {
      auto& [coding, screening, column] = converted[i];
      note_column(wanted[i], coding);
      offer_groups(wanted[i], std::move(screening.groups));
      if (column) {
        attributes.push_back(std::move(coding.attribute));
        columns.push_back(std::move(*column));
      }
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

  void note_column(std::size_t column, const Coding& coding) {
    constexpr std::size_t most_notes = 40;
    for (const std::string& text : coding.notes) {
      if (++column_notes_ <= most_notes) {
        note(aq::format("column {}: {}", cited(sheet_.header.names[column]), text));
      } else if (column_notes_ == most_notes + 1) {
        note("there are more notes on columns, which are not shown");
      }
    }
    for (const std::string_view text : coding.assumptions.all()) {
      if (assumptions_.add(text)) note(text);
    }
  }

  void note(std::string_view text) const { monitor_.note(aq::format("{}: {}", sheet_.name, text)); }

  Sheet& sheet_;
  const Monitor& monitor_;
  bool keeps_cells_;
  std::size_t column_notes_ = 0;
  Assumptions assumptions_;
  Design design_;
};

Table table_in(Input input, const ReadOptions& options, const Monitor& monitor) {
  Sheet sheet = read_sheet(std::move(input), options, monitor, false);
  return table_of(sheet, options, monitor, false);
}

}  // namespace

Table table_of(Sheet& sheet, const ReadOptions& options, const Monitor& monitor, bool keeps_cells) {
  return TableMaker(sheet, monitor, keeps_cells).make(options);
}

Table read_table(const std::string& path, const ReadOptions& options, const Monitor& monitor) {
  return table_in(Input::of_file(path, options.encoding), options, monitor);
}

Table parse_table(std::string_view text, const ReadOptions& options, const Monitor& monitor) {
  return table_in(Input::of_text(text, options.encoding), options, monitor);
}

TypedTable::TypedTable(const std::string& path, const ReadOptions& options, const Monitor& monitor)
    : sheet_(std::make_shared<Sheet>(
          read_sheet(Input::of_file(path, options.encoding), options, monitor, true))),
      table_(table_of(*sheet_, options, monitor, true)) {}

}  // namespace aq
