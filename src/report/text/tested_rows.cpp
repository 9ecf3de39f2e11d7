#include <array>
#include <charconv>
#include <ranges>
#include <unordered_map>

#include "aq/core/format.hpp"
#include "aq/report/validation_report.hpp"
#include "aq/table/cell.hpp"
#include "aq/table/csv_writer.hpp"

namespace aq {
namespace {

/// Every digit, so that the figures can be worked out again from the file.
void append_in_full(std::string& text, auto number) {
  std::array<char, 32> digits{};
  text.append(digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr);
}

/// `columns` gives each probability column's class, or Cell::unseen.
void write_table_rows(const ValidatedTable& table, const std::vector<Code>& columns,
                      const std::function<void(std::string_view)>& sink) {
  const Validation& validation = table.validation;
  std::vector<std::string> classes;
  for (const std::string& name : validation.decision.values) {
    append_csv_cell(classes.emplace_back(","), name);
  }
  std::string line;
  for (const auto& [fold, rows] : std::views::zip(validation.folds, validation.predictions)) {
    std::string start;
    append_csv_cell(start, table.name);
    start += aq::format(",{},{},", fold.repeat, fold.fold);
    for (std::size_t i = 0; i < rows.numbers.size(); ++i) {
      line = start;
      append_in_full(line, rows.numbers[i]);
      line += classes[rows.actual[i]];
      line += classes[rows.estimates.predictions[i].decision];
      for (const Code code : columns) {
        line += ',';
        if (code != Cell::unseen) append_in_full(line, rows.estimates.of(i)[code]);
      }
      sink(line += '\n');
    }
  }
}

}  // namespace

void write_tested_rows(const ValidationReport& report,
                       const std::function<void(std::string_view)>& sink) {
  std::string header = "table,repeat,fold,row,actual,predicted";
  std::unordered_map<std::string, std::size_t> places;
  for (const ValidatedTable& table : report.tables) {
    for (const std::string& name : table.validation.decision.values) {
      if (places.emplace(name, places.size()).second) append_csv_cell(header += ',', "p_" + name);
    }
  }
  sink(header + '\n');
  for (const ValidatedTable& table : report.tables) {
    const std::vector<std::string>& names = table.validation.decision.values;
    std::vector<Code> columns(places.size(), Cell::unseen);
    for (Code code = 0; code < names.size(); ++code) columns[places.at(names[code])] = code;
    write_table_rows(table, columns, sink);
  }
}

}  // namespace aq
