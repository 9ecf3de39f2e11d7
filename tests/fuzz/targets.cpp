#include "fuzz/targets.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <stdexcept>
#include <string>

#include "aq/core/error.hpp"
#include "aq/core/format.hpp"
#include "aq/rules/rule_file.hpp"
#include "aq/rules/voter.hpp"
#include "aq/table/case_reader.hpp"
#include "aq/table/read.hpp"

namespace aq::test {
namespace {

void require(bool holds, const std::string& what) {
  if (!holds) throw std::logic_error("not true: " + what);
}

void require_printable(std::string_view message) {
  require(printable(message) == message, "safe to print: " + printable(message));
}

const Monitor& checking_monitor() {
  static const Monitor monitor{require_printable, require_printable};
  return monitor;
}

/// The length picks the options, so that any seed is an ordinary file.
ReadOptions options_for(std::string_view text) {
  ReadOptions options;
  if (text.size() % 2 == 1) options.skip = 0;
  switch (text.size() / 2 % 16) {
    case 0: options.no_header = true; break;
    case 1: options.encoding = "windows-1252"; break;
    case 2: options.decimal = ','; break;
    case 3: options.date_format = "mdy"; break;
    case 4: options.missing_marks = {"x", "-9"}; break;
    case 5: options.letter_case = LetterCase::fold; break;
    default: break;
  }
  return options;
}

void check_columns(const Table& table) {
  require(table.row_count() > 0, "there are rows");
  require(std::ranges::max(table.classes()) < table.class_count(), "classes are in range");
  for (std::size_t index = 0; index < table.attribute_count(); ++index) {
    const Column& column = table.column(index);
    const std::vector<double>& numbers = column.numbers();
    require(column.size() == table.row_count(), "columns are as long as the table");
    require(column.levels() == table.attribute(index).values.size() + numbers.size(),
            "each level has a value or a number");
    require(std::ranges::adjacent_find(numbers, std::greater_equal()) == numbers.end(),
            "numbers ascend");
    require(std::ranges::all_of(numbers, [](double x) { return std::isfinite(x); }),
            "numbers are finite");
    for (Row row = 0; row < column.size(); ++row) {
      require(column.code(row) < column.levels() + (column.has_missing() ? missing_kinds : 0),
              "codes are in range");
    }
  }
}

/// Classifying a training file must see the very cells that training saw.
void check_streaming(std::string_view text, const Table& table, const ReadOptions& options) {
  CaseReader reader = CaseReader::of_text(text, table.schema(), options, checking_monitor());
  const bool is_comparable = options.skip && table.record_count() == table.row_count();
  while (reader.next()) {
    for (std::size_t i = 0; is_comparable && i < reader.cases().size(); ++i) {
      const auto row = static_cast<Row>(reader.rows_before() + i);
      require(reader.actual()[i] == Cell::of_value(table.class_of(row)), "the same class");
      for (std::size_t index = 0; index < table.attribute_count(); ++index) {
        require(reader.cases().at(index, i) == table.column(index).cell(row),
                aq::format("the same cell in row {}, attribute {}", row, index));
      }
    }
  }
}

void check_table(std::string_view text) {
  const ReadOptions options = options_for(text);
  const Table table = parse_table(text, options, checking_monitor());
  check_columns(table);
  check_streaming(text, table, options);
}

void check_rules(std::string_view text) {
  const RuleSet rules = parse_rules(text, "rules", checking_monitor());
  const Voter voter(rules, rules.schema);
  Cases cases(rules.schema.attributes.size(), 3);
  for (std::size_t index = 0; index < cases.attribute_count(); ++index) {
    const bool is_numeric = rules.schema.attributes[index].is_numeric();
    cases.at(index, 1) = is_numeric ? Cell::of_number(1) : Cell::of_value(Cell::unseen);
    cases.at(index, 2) = Cell::of_missing(Missing::any);
  }
  voter.tally(cases, 0, cases.size(), [&](std::size_t, const Tally& tally) {
    require(tally.decision < rules.schema.decision.values.size(), "a class is predicted");
  });
  const std::string printed = rule_file_text(rules);
  try {
    require(parse_rules(printed).rules.size() == rules.rules.size(), "the rules read back");
  } catch (const Error& error) {
    require(false, aq::format("printed rules can be read ({})", error.what()));
  }
}

}  // namespace

bool fuzz(std::string_view target, std::string_view text) {
  try {
    // A first line holds the mutations to one format, which is told by content.
    if (target == "rules") check_rules(text);
    if (target == "csv") check_table(text);
    if (target == "arff") check_table("@relation r\n" + std::string(text));
    if (target == "lers") check_table((text.starts_with('[') ? "" : "< a") + std::string(text));
    return true;
  } catch (const Error& error) {
    require_printable(error.what());
    return false;
  }
}

}  // namespace aq::test

/// libFuzzer's entry; see the script `run` in this folder.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const char* const target = std::getenv("AQLERS_FUZZ_TARGET");
  aq::test::fuzz(target == nullptr ? "csv" : target, {reinterpret_cast<const char*>(data), size});
  return 0;
}
