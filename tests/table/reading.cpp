#include "table/reading.hpp"

#include <array>

#include "aq/core/error.hpp"
#include "aq/core/format.hpp"
#include "aq/table/case_reader.hpp"
#include "aq/table/dates.hpp"

namespace aq::test {
namespace {

std::string_view type_name(Type type) {
  return std::array{"nominal", "ordinal", "number", "date"}[static_cast<std::size_t>(type)];
}

template <class Read>
Reading attempt(Read read) {
  Reading reading;
  const auto listener = [&reading](std::string_view text) { reading.notes.append(text) += '\n'; };
  try {
    reading.table = read(Monitor{listener, listener});
  } catch (const Error& error) {
    reading.error = error.what();
    reading.table = reading.error;  // So that a failed comparison shows why.
  }
  return reading;
}

}  // namespace

std::string shown(const Attribute& attribute, Cell cell) {
  if (cell.is_missing()) {
    return std::array{"?", "?lost", "?any", "?concept"}[static_cast<std::size_t>(cell.missing())];
  }
  if (cell.is_value()) return cell.value() == Cell::unseen ? "!" : attribute.values[cell.value()];
  return attribute.type == Type::date ? format_date(cell.number())
                                      : shortest_decimal(cell.number());
}

std::string shown(const Table& table) {
  const Schema& schema = table.schema();
  std::string text;
  for (const Attribute& attribute : schema.attributes) {
    text += aq::format("{}:{} ", attribute.name, type_name(attribute.type));
  }
  text += schema.decision.name + "|";
  for (Row row = 0; row < table.row_count(); ++row) {
    for (std::size_t i = 0; i < table.attribute_count(); ++i) {
      text += shown(table.attribute(i), table.column(i).cell(row)) + " ";
    }
    text += schema.decision.values[table.class_of(row)] + "|";
  }
  return text;
}

Reading read(std::string_view text, const ReadOptions& options) {
  return attempt(
      [&](const Monitor& monitor) { return shown(parse_table(text, options, monitor)); });
}

Reading stream(std::string_view text, const Schema& schema, const ReadOptions& options) {
  return attempt([&](const Monitor& monitor) {
    std::string rows;
    for (CaseReader reader = CaseReader::of_text(text, schema, options, monitor); reader.next();) {
      for (std::size_t row = 0; row < reader.cases().size(); ++row) {
        std::vector<std::string> cells;
        cells.reserve(schema.attributes.size());
        for (std::size_t i = 0; i < schema.attributes.size(); ++i) {
          cells.push_back(shown(schema.attributes[i], reader.cases().at(i, row)));
        }
        if (reader.decision_column()) cells.push_back(shown(schema.decision, reader.actual()[row]));
        rows += joined(cells, " ") + "|";
      }
    }
    return rows;
  });
}

Reading read_column(std::initializer_list<std::string_view> cells, const ReadOptions& options,
                    std::string_view name) {
  std::string text = aq::format("{}\tclass\n", name);
  for (const std::string_view cell : cells) text += aq::format("{}\tc\n", cell);
  return attempt([&](const Monitor& monitor) {
    const Table table = parse_table(text, options, monitor);
    std::string column(type_name(table.attribute(0).type));
    for (Row row = 0; row < table.row_count(); ++row) {
      column += " " + shown(table.attribute(0), table.column(0).cell(row));
    }
    return column;
  });
}

}  // namespace aq::test
