// Columns that tell rows apart rather than describe them.

#include <functional>

#include "aq/core/format.hpp"
#include "support/catch.hpp"
#include "table/reading.hpp"

namespace aq::test {
namespace {

using Cells = std::function<std::string(int)>;

/// The column, a harmless one, and the decision.
std::string with_column(std::string_view name, int rows, const Cells& cell) {
  std::string csv = aq::format("{},a,class\n", name);
  for (int row = 0; row < rows; ++row) csv += aq::format("{0},a{1},c{1}\n", cell(row), row % 2);
  return csv;
}

/// Each value in `run` rows one after another.
Cells numbered(std::string_view prefix, int run = 1, int first = 1, int step = 1) {
  return [=](int row) { return aq::format("{}{}", prefix, first + row / run * step); };
}

TEST_CASE("a column with too few rows behind its values is left out with a note") {
  const std::string text = GENERATE(
      with_column("Case", 7, numbered("")), with_column("turn", 7, numbered("")),
      with_column("", 7, numbered("", 2, 10, 10)), with_column("Unnamed: 0", 7, numbered("", 3)),
      with_column("CustomerID", 7, numbered("", 1, 900, 7)), with_column("name", 7, numbered("p")),
      with_column("who", 21, numbered("p")), with_column("who", 200, numbered("p", 4)),
      with_column("cust_no", 90, numbered("", 3, 7000, 13)),
      with_column("phone", 50, numbered("", 1, 5550000, 71)),
      with_column("patient_nbr", 480, numbered("", 6, 1000)),
      with_column("line", 60, numbered("", 1, 5001)),
      with_column("left", 60, numbered("", 1, 60, -1)),
      with_column("turn", 60, [](int row) { return std::to_string(row + (row > 30 ? 2 : 1)); }),
      with_column("cabin", 300, [](int row) { return row % 4 ? "" : aq::format("C{}", row / 8); }),
      with_column("ticket", 300,
                  [](int row) { return aq::format("{}{}", row % 9 ? "" : "A/5 ", row * 7); }));
  CAPTURE(text.substr(0, 80));
  const Reading reading = read(text);
  CHECK(reading.table.starts_with("a:nominal class|a0 c0|"));
  CHECK_THAT(reading.notes, ContainsSubstring("left out"));
}

TEST_CASE("other columns of many values stay as they are") {
  const auto [text, type, levels] = GENERATE(table<std::string, Type, Code>({
      {with_column("humid", 30, numbered("", 1, 10, 10)), Type::number, 30},
      {with_column("year", 40, numbered("", 1, 1980)), Type::number, 40},
      {with_column("age", 40, numbered("", 1, 18)), Type::number, 40},
      {with_column("education-num", 64, numbered("", 4)), Type::number, 16},
      {with_column("hour", 96, [](int row) { return std::to_string(row % 24); }), Type::number, 24},
      {with_column("colour", 20, numbered("p")), Type::nominal, 20},
      {with_column("zip", 20'000, numbered("", 10, 10'000)), Type::nominal, 2000},
      {with_column("store_id", 600, numbered("", 20)), Type::nominal, 30},
  }));
  CAPTURE(text.substr(0, 80));
  const Table table = parse_table(text);
  REQUIRE(table.attribute_count() == 2);
  CHECK(table.attribute(0).type == type);
  CHECK(table.column(0).levels() == levels);
  CHECK(table.groups().empty());
}

TEST_CASE("a column stays if it is insisted on, or is the only one") {
  CHECK(
      parse_table(with_column("Case", 7, numbered("")), {.numeric = {"case"}}).attribute_count() ==
      2);
  CHECK(
      parse_table(with_column("who", 50, numbered("p")), {.nominal = {"who"}}).column(0).levels() ==
      50);
  CHECK(parse_table(with_column("who", 50, numbered("p")), {.ignore = {"a"}}).column(0).levels() ==
        50);
}

TEST_CASE("names that an ARFF file declares are left out too") {
  std::string names;
  std::string rows;
  for (int row = 0; row < 30; ++row) {
    names += aq::format("p{},", row);
    rows += aq::format("p{},{},c\n", row, row % 2);
  }
  CHECK(read("@relation r\n@attribute who {" + names +
             "}\n@attribute a real\n@attribute y {c}\n@data\n" + rows)
            .table.starts_with("a:number y|"));
}

TEST_CASE("the rows of an ID that is left out are groups") {
  const std::string visits = with_column("patient_id", 120, numbered("", 3));
  const Table table = parse_table(visits);
  CHECK(table.design().group_name == "patient_id");
  CHECK(table.design().are_groups_inferred);
  REQUIRE(table.groups().size() == 120);
  for (Row row = 0; row < 120; ++row) CHECK(table.groups()[row] == row / 3);
  CHECK_FALSE(parse_table(visits, {.group = "patient_id"}).design().are_groups_inferred);
  CHECK(parse_table(with_column("id", 120, numbered(""))).groups().empty());

  const auto unknown_is_0 = [](int row) { return std::to_string(row < 30 ? 0 : row / 2); };
  const Table partly = parse_table(with_column("id", 120, unknown_is_0));
  CHECK(partly.groups()[0] != partly.groups()[1]);
  CHECK(partly.groups()[30] == partly.groups()[31]);
}

TEST_CASE("a long tail of rare values is one value, in new rows too") {
  const Table table = parse_table(with_column("remark", 100, [](int row) {
    return row < 70 ? (row < 60 ? "fine" : "") : aq::format("call Ann on {}", row);
  }));
  CHECK(table.attribute(0).values == std::vector<std::string>{"fine", std::string(rare_value)});
  CHECK(table.column(0).cell(65).is_missing());
  CHECK(table.column(0).code(99) == 1);
  const Reading reading = stream("remark,a\nfine,a0\nnew,a0\n,a0\n", table.schema());
  CHECK(reading.table == "fine a0|(any rare value) a0|? a0|");
  CHECK(reading.notes.empty());
}

}  // namespace
}  // namespace aq::test
