// Columns in memory give what the same rows give from a file.

#include "aq/table/frame.hpp"

#include <cmath>
#include <deque>

#include "aq/core/format.hpp"
#include "aq/core/random.hpp"
#include "aq/table/csv_writer.hpp"
#include "aq/table/dates.hpp"
#include "support/catch.hpp"
#include "table/reading.hpp"

namespace aq::test {
namespace {

const double gap = std::nan("");

/// Keeps columns both as a frame and as the text of their cells.
class Twin {
 public:
  void numbers(const std::string& name, const std::vector<double>& values) {
    add(name, FrameColumn::Numbers{reals_.emplace_back(values)}, values,
        [](double value) { return std::isnan(value) ? "" : shortest_decimal(value); });
  }
  void dates(const std::string& name, const std::vector<double>& values) {
    add(name, FrameColumn::Dates{reals_.emplace_back(values)}, values,
        [](double value) { return std::isnan(value) ? "" : format_date(value); });
  }
  void flags(const std::string& name, const std::vector<std::int8_t>& values) {
    add(name, FrameColumn::Booleans{flags_.emplace_back(values)}, values,
        [](int value) { return value < 0 ? "" : (value == 0 ? "False" : "True"); });
  }
  void texts(const std::string& name, const std::vector<std::string>& values) {
    const std::vector<std::string>& kept = names_.emplace_back(values);
    add(name, FrameColumn::Texts{views_.emplace_back(kept.begin(), kept.end())}, values,
        std::identity());
  }
  void categories(const std::string& name, const std::vector<std::int32_t>& codes,
                  const std::vector<std::string>& names) {
    add(name, FrameColumn::Categories{codes_.emplace_back(codes), names_.emplace_back(names)},
        codes, [&](std::int32_t code) { return code < 0 ? "" : names[code]; });
  }

  std::string csv() const {
    std::string text;
    for (const std::vector<std::string>& line : lines_) append_csv_row(text, line);
    return text;
  }

  std::vector<FrameColumn> frame;

 private:
  void add(const std::string& name, auto cells, const auto& values, auto spell) {
    frame.push_back({name, cells});
    lines_.resize(values.size() + 1);
    lines_[0].push_back(name);
    for (std::size_t row = 0; row < values.size(); ++row) {
      lines_[row + 1].emplace_back(spell(values[row]));
    }
  }

  std::deque<std::vector<double>> reals_;
  std::deque<std::vector<std::int8_t>> flags_;
  std::deque<std::vector<std::int32_t>> codes_;
  std::deque<std::vector<std::string>> names_;
  std::deque<std::vector<std::string_view>> views_;
  std::vector<std::vector<std::string>> lines_;
};

template <class Value>
std::vector<Value> drawn(std::size_t rows, auto draw) {
  std::vector<Value> values;
  values.reserve(rows);
  for (std::size_t row = 0; row < rows; ++row) values.push_back(static_cast<Value>(draw(row)));
  return values;
}

void fill(Twin& twin, std::size_t rows) {
  Random random(rows);
  const auto pick = [&random](std::size_t count) { return static_cast<int>(random.below(count)); };
  twin.numbers("turn", drawn<double>(rows, std::identity()));
  twin.numbers("real", drawn<double>(rows, [&](auto) { return pick(9) ? random.unit() : gap; }));
  twin.numbers("ratio", drawn<double>(rows, [&](auto) { return 6.0 / (pick(4) - 1); }));
  twin.numbers("size", drawn<double>(rows, [&](auto) { return pick(3) - 1; }));
  twin.numbers("zip", drawn<double>(rows, [&](auto) { return pick(9) ? 1000 + pick(3) : gap; }));
  twin.numbers("void", drawn<double>(rows, [](auto) { return gap; }));
  twin.numbers("patient_id", drawn<double>(rows, [](std::size_t row) { return row / 3; }));
  twin.dates("day", drawn<double>(rows, [&](auto) { return pick(9) ? pick(999) * 4e5 : gap; }));
  twin.flags("paid", drawn<std::int8_t>(rows, [&](auto) { return pick(3) - 1; }));
  const std::vector<std::string> towns = {"Oslo", " oslo", "Zürich", "?", "", "NULL", "a, b"};
  twin.texts("town", drawn<std::string>(rows, [&](auto) { return towns[pick(7)]; }));
  twin.texts("pay", drawn<std::string>(rows, [&](auto) { return aq::format("{},5", pick(9)); }));
  twin.texts("who", drawn<std::string>(rows, [](auto row) { return aq::format("n {}", row); }));
  twin.categories("class", drawn<std::int32_t>(rows, [&](auto) { return pick(4) - 1; }),
                  {"q", "p", "q", "unused"});
}

std::string shown_cases(const Schema& schema, const Cases& cases) {
  std::string text;
  for (std::size_t row = 0; row < cases.size(); ++row) {
    for (std::size_t i = 0; i < cases.attribute_count(); ++i) {
      text += shown(schema.attributes[i], cases.at(i, row)) + " ";
    }
    text.back() = '|';
  }
  return text;
}

TEST_CASE("a frame gives the table and the cases of the same rows in a file") {
  Twin twin;
  fill(twin, GENERATE(60, 17'000));
  const ReadOptions options = GENERATE(
      ReadOptions{},
      ReadOptions{.nominal = {"size"}, .numeric = {"zip"}, .missing_marks = {"-6", "Oslo"}},
      ReadOptions{.decision = "size", .ignore = {"day"}, .time = "turn", .row_weights = "turn"});
  const Table table = make_table(twin.frame, options);
  const Table expected = parse_table(twin.csv(), options);
  CHECK((shown(table) == shown(expected)));
  CHECK(table.schema() == expected.schema());
  CHECK(table.record_count() == expected.record_count());
  CHECK(std::ranges::equal(table.groups(), expected.groups()));
  CHECK(std::ranges::equal(table.times(), expected.times()));
  CHECK(std::ranges::equal(table.row_weights(), expected.row_weights()));

  Schema schema = table.schema();
  schema.decision.name = "absent";
  CHECK((shown_cases(schema, CaseCoder(schema).code(twin.frame)) ==
         stream(twin.csv(), schema).table));
}

TEST_CASE("new columns may be of another kind than in training") {
  const Schema schema{{{"zip", Type::nominal, {"02134", "3"}},
                       {"paid", Type::nominal, {"yes", "no"}},
                       {"flag", Type::number},
                       {"day", Type::date},
                       {"void", Type::date}}};
  Twin twin;
  twin.numbers("void", {gap, gap, gap});
  twin.numbers("ZIP", {2134, 3, 7});
  twin.flags("paid", {0, 1, -1});
  twin.flags("flag", {1, 0, -1});
  twin.texts("day", {"01/02/2024", "13/02/2024", ""});
  std::string warning;
  const Monitor monitor{.on_warning = [&warning](std::string_view text) { warning = text; }};
  CHECK(shown_cases(schema, CaseCoder(schema).code(twin.frame, monitor)) ==
        "02134 no 1 2024-02-01 ?|3 yes 0 2024-02-13 ?|! ? ? ? ?|");
  CHECK_THAT(warning, ContainsSubstring("row 3, column 'ZIP': '7' was not seen"));
}

TEST_CASE("a verbatim decision keeps every label") {
  const std::vector<double> x = {1, 2, 3, 4, 5, 6};
  const std::vector<std::int32_t> codes = {4, 3, -1, 2, 1, 0};
  const std::vector<std::string> labels = {"?", "NA", " yes", "Yes", "yes"};
  const std::vector<FrameColumn> frame = {{"x", FrameColumn::Numbers{x}},
                                          {"y", FrameColumn::Categories{codes, labels, true}}};
  CHECK(shown(make_table(frame)) == "x:number y|1 yes|2 Yes|4  yes|5 NA|6 ?|");
}

TEST_CASE("a frame that cannot be used gets an error with the row") {
  const auto error = [](const std::function<void(Twin&)>& add) -> std::string {
    Twin twin;
    add(twin);
    const std::vector<double> classes = {0, 1, 0, 1};
    twin.frame.push_back({"y", FrameColumn::Numbers{classes}});
    try {
      make_table(twin.frame);
    } catch (const DataError& failure) {
      return failure.what();
    }
    return {};
  };
  CHECK_THAT(error([](Twin& twin) { twin.numbers("x", {1}); }), ContainsSubstring("has 4 rows"));
  CHECK_THAT(error([](Twin&) {}), ContainsSubstring("needs rows, attributes"));
  CHECK_THAT(error([](Twin& twin) { twin.numbers("y", {1, 2, 3, 4}); }),
             ContainsSubstring("duplicate name 'y'"));
  CHECK_THAT(error([](Twin& twin) { twin.texts("x", {"a", "a\xff", "b", "b"}); }),
             ContainsSubstring("row 2, column 'x': the text is not UTF-8"));
  CHECK_THAT(error([](Twin& twin) { twin.texts("x", {"1.5", "2.5", "x", "4"}); }),
             ContainsSubstring("row 3, column 'x': 'x' is not a number"));
  const std::vector<std::int32_t> codes = {-1, -1, -1, 0};
  CHECK_THAT(error([&](Twin& twin) { twin.frame = {{"x", FrameColumn::Categories{codes, {}}}}; }),
             ContainsSubstring("row 4, column 'x': the code 0 has no name"));
  CHECK_THROWS_WITH(CaseCoder({{{"x", Type::number}}}).code({{{"z", FrameColumn::Numbers{}}}}),
                    ContainsSubstring("'x' is needed but missing"));
}

}  // namespace
}  // namespace aq::test
