// Reading by a schema, writing, and what must hold for any table.

#include <rapidcheck.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <set>

#include "aq/core/format.hpp"
#include "aq/core/parallel.hpp"
#include "aq/core/random.hpp"
#include "aq/table/case_reader.hpp"
#include "aq/table/csv_writer.hpp"
#include "aq/table/text.hpp"
#include "support/catch.hpp"
#include "support/scratch.hpp"
#include "support/tables.hpp"
#include "table/inference/coding.hpp"
#include "table/reading.hpp"
#include "table/records/plain_cells.hpp"
#include "table/text/numbers.hpp"
#include "table/text/words.hpp"

namespace aq::test {
namespace {

Schema pets() {
  return {{{"body size", Type::number}, {"coat", Type::nominal, {"short", "long", "café"}}},
          {"kind", Type::nominal, {"cat", "dog"}}};
}

std::string rows_of(const std::string& table) { return table.substr(table.find("class|") + 6); }

std::string as_read(const std::string& cell) {
  const bool is_guarded = unguarded("'" + cell) == cell;
  return std::string(is_guarded ? trimmed(cell) : cell_text(cell));
}

std::string written(const TypedTable& typed, RowSpan rows) {
  std::string text;
  typed.write(rows, [&text](std::string_view part) { text += part; });
  return text;
}

TEST_CASE("columns are matched by name, and values by spelling") {
  CHECK(stream("Report\nextra;COAT;Body_Size\nq;LONG;1,5\nr;cafe\u0301;NA\ns;;2\n", pets()).table ==
        "1.5 long|? café|2 ?|");
  CHECK(stream("coat,bodysize,Kind\nlong,1,DOG\nlong,2,?\nlong,3,eel\n", pets()).table ==
        "1 long dog|2 long ?|3 long !|");
  CHECK(stream("coat,bodysize,truth\nlong,1,dog\n", pets(), {.decision = "truth"}).table ==
        "1 long dog|");
  CHECK(stream("coat,bodysize\nlong,1\n", pets(), {.decision = "Kind"}).table == "1 long|");
  CHECK_THAT(stream("coat,kind\nlong,dog\n", pets()).error, ContainsSubstring("'body size'"));
  CHECK_THAT(stream("coat,body size\n", pets()).error, ContainsSubstring("no rows"));
  const Schema two = {{{"X", Type::number}, {"x", Type::number}, {"x", Type::nominal, {"2"}}}};
  CHECK(stream("x,X\n2.0,1\n", two).table == "1 2 2|");
}

TEST_CASE("an unseen value affects its own row, with one warning a column") {
  const Reading reading = stream("coat,body size\nbald,1\nlong,2\ncurly,3\n", pets());
  CHECK(reading.table == "1 !|2 long|3 !|");
  CHECK_THAT(reading.notes, ContainsSubstring("line 2, column 'coat': 'bald'"));
  CHECK(std::ranges::count(reading.notes, '\n') == 1);
  CHECK(stream("g\nAa\naa\n", {{{"g", Type::nominal, {"AA", "Aa"}}}}).table == "Aa|!|");
}

TEST_CASE("values that another program has respelt are matched") {
  const auto cells = [](std::vector<std::string> values, const std::string& text) {
    return stream("x\n" + text, {{{"x", Type::nominal, std::move(values)}}}, {.skip = 0}).table;
  };
  CHECK(cells({"True", "False"}, "1\n0.0\nt\nNo\n2\n") == "True|False|True|False|!|");
  CHECK(cells({"0", "1"}, "TRUE\nf\n") == "1|0|");
  CHECK(cells({"n", "t"}, "f\n1\n") == "!|!|");
  CHECK(cells({"02134", "501"}, "2134\n2134.0\n00501\n") == "02134|02134|501|");
  CHECK(cells({"02134", "2134"}, "2134\n002134\n") == "2134|!|");
  CHECK(cells({"low", "high.", "'mid'"}, "Low.\nhigh\n'low'\n'mid'\n") == "low|high.|low|'mid'|");
  CHECK(cells({"250", "250.0", "V45"}, "250.0\n250\n250.00\n") == "250.0|250|!|");
  CHECK(cells({"red", "NA"}, "NA\nNULL\nNone\n") == "NA|?|!|");
  CHECK(cells({"US", "FR"}, "NA\n#N/A\n") == "!|?|");

  const Schema flag = parse_table("x,y\n0,a\n1,b\n").schema();
  CHECK(stream("x\nTrue\nfalse\n1\n", flag).table == "1|0|1|");
  CHECK_THAT(stream("x\n0.3\nT\n", flag).error, ContainsSubstring("'T' is not a number"));
  CHECK_THAT(stream("x\nT\n0.3\n", flag).error, ContainsSubstring("write the column as numbers"));
  CHECK_THAT(stream("x\nT\n", parse_table("x,y\n0,a\n9,b\n").schema()).error,
             ContainsSubstring("'T' is not a number"));
}

TEST_CASE("a row of empty cells is a case, unless it pads the end of a sheet") {
  CHECK(stream("coat,body size\nlong,1\n,\n\n\"\",\nshort,2\n", pets()).table ==
        "1 long|? ?|? ?|2 short|");
  CHECK(stream("coat,body size\nlong,1\n,\n", pets()).table == "1 long|? ?|");
  CHECK(stream("coat,body size\nlong,1\n,\n,\n", pets()).table == "1 long|");
  const Schema one{{{"home town", Type::nominal, {"New York"}}}};
  CHECK(stream("home town\nNew York\n\n\"\"\nNew York\n\n", one).table == "New York|?|?|New York|");
  CHECK(stream("home town\n\nNew York\n\nNew York\n\n", one).table == "New York|New York|");
  CHECK(parse_table("x,y\n1,a\n,\n2,b\n").row_number(1) == 3);
}

TEST_CASE("a last row whose ID is Total is a case, unless it sums the others up") {
  const std::string rows = "firm,coat,body size\nBP,long,1\nEni,long,2\nShell,short,3\n";
  CHECK(stream(rows + "Total,long,9\n", pets()).table.ends_with("|9 long|"));
  CHECK_THAT(stream(rows + "Total,long,6\n", pets()).error, ContainsSubstring("totals row"));
  CHECK_THAT(stream(rows + "Total,,2\n", pets()).error, ContainsSubstring("totals row"));
}

TEST_CASE("types come from the schema") {
  CHECK_THAT(stream("coat,body size\nlong,1\nlong,big\n", pets()).error,
             ContainsSubstring("line 3, column 'body size': 'big' is not a number"));
  CHECK_THAT(stream("coat;body size\nlong;1,234\n", pets()).error, ContainsSubstring("--decimal"));
  CHECK(stream("coat;body size\nlong;1,234\nlong;0,5\n", pets()).table == "1.234 long|0.5 long|");
  CHECK(stream("d\n01/02/2024\n13/02/2024\n20240301\n", {{{"d", Type::date}}}).table ==
        "2024-02-01|2024-02-13|2024-03-01|");
  CHECK_THAT(stream("coat,body size\nlong,1\nlong,2\nshort,3\nTotal,6\n", pets()).error,
             ContainsSubstring("line 5, column 'coat': 'Total' starts a totals row"));
  CHECK_THAT(stream("coat,body size\n,-\nlong,1\n", pets()).notes, ContainsSubstring("units"));
  CHECK_THAT(stream("id,coat,body size\n1,long,1\nSource: us,,\n", pets()).notes,
             ContainsSubstring("line 3: the row has no values"));
  CHECK(stream("zip\n02134\nNA\n", {{{"zip", Type::nominal, {"02134"}}}}).table == "02134|?|");
  Schema marked = pets();
  marked.missing_marks = {"-9"};
  marked.missing = Missing::any;
  CHECK(stream("coat,body size\nn.k.,-9\n", marked, {.missing_marks = {"n.k."}}).table ==
        "?any ?any|");
  CHECK(
      stream("[ x y ]\n1.0..2 a 3..4 a 1.5 a ? a - a\n", {{{"x", Type::number, {"1..2"}}}}).table ==
      "1..2|!|1.5|?lost|?concept|");
}

TEST_CASE("a class not seen in training is left for the scoring to report") {
  CHECK_THAT(stream("coat,body size,kind\nbald,1,eel\n", pets()).notes,
             !ContainsSubstring("'eel'") && ContainsSubstring("'bald'"));
}

TEST_CASE("rules that list only some values silence only the warning on unseen ones") {
  Schema schema = pets();
  schema.lists_all_values = false;
  CHECK_THAT(stream("coat,body size\n,-\nbald,1\n", schema).notes,
             ContainsSubstring("units") && !ContainsSubstring("'bald'"));
}

TEST_CASE("the notation of the training table decides only what a new file leaves in doubt") {
  Schema schema{{{"x", Type::number}, {"d", Type::date}}};
  schema.notation = {.decimal = ',', .date_format = GENERATE("dmy", "%d/%m/%Y")};
  CHECK(stream("x,d\n1.234,01/02/2024\n", schema).table == "1234 2024-02-01|");
  CHECK(stream("x,d\n1.234,01/02/2024\n0.5,01/13/2024\n", schema).table ==
        "1.234 2024-01-02|0.5 2024-01-13|");
  CHECK(stream("x,d\n1.234,01/02/2024\n", schema, {.decimal = '.', .date_format = "mdy"}).table ==
        "1.234 2024-01-02|");
  CHECK_THAT(stream("x,d,y\n1.234,2024-01-02,0.5\n", schema).error, ContainsSubstring("--decimal"));

  schema = pets();
  schema.notation.letter_case = LetterCase::keep;
  CHECK(stream("coat,body size\nLong,1\n", schema).table == "1 !|");
  CHECK(stream("coat,body size\nLong,1\n", schema, {.letter_case = LetterCase::automatic}).table ==
        "1 long|");
}

TEST_CASE("where only one file has per cent signs, the other must not hold fractions") {
  const auto is_refused = [](Scale trained, const std::string& cells) {
    const std::string error = stream("x\n" + cells, {{{"x", Type::number, {}, trained}}}).error;
    CHECK((error.empty() || error.find("may be fractions") != std::string::npos));
    return !error.empty();
  };
  const auto times = [](int count, std::string_view cells) {
    std::string text;
    while (count-- > 0) text += cells;
    return text;
  };
  CHECK(is_refused({.percent = 98}, "0.12\n"));
  CHECK(is_refused({.percent = 98}, "-0.12\n1.05\n"));
  CHECK(is_refused({.percent = 98}, times(20, "0.12\n") + "7.5\n"));
  CHECK(is_refused({.percent = 400}, "3.5\n"));
  CHECK(is_refused({.percent = 0.9}, "0.005\n"));
  CHECK(is_refused({.percent = 98}, times(200'000, "0\n") + "0.12\n"));
  CHECK_FALSE(is_refused({.percent = 98}, "3\n"));
  CHECK_FALSE(is_refused({.percent = 98}, "0\n?\n"));
  CHECK_FALSE(is_refused({.percent = 0.9}, "0.5\n"));
  CHECK_FALSE(is_refused({.percent = 98}, "0\n0.12%\n"));

  CHECK(is_refused({.bare = 0.8}, "3%\n"));
  CHECK(is_refused({.bare = 1.5}, "300%\n"));
  CHECK(is_refused({.bare = 0.8}, times(100'000, "0.5%\n") + "90%\n"));
  CHECK_FALSE(is_refused({.bare = 0.8}, times(10, "0.5%\n1.2%\n")));
  CHECK_FALSE(is_refused({.bare = 15}, "0.5%\n"));
  CHECK_FALSE(is_refused({.bare = 0.8}, "90\n"));
  CHECK_FALSE(is_refused({}, "90%\n"));
}

TEST_CASE("a column in doubt is settled as in training by a cell far down another") {
  std::string text = "pay;hours;class\n";
  for (int row = 0; row < 100; ++row) text += aq::format("45.000;{};c\n", row == 99 ? "7,5" : "8");
  CHECK(read(text).table.ends_with("|45000 7.5 c|"));
  CHECK(stream(text, parse_table(text).schema()).table == rows_of(read(text).table));
}

TEST_CASE("the decision and ignored columns settle a doubt in training as in classifying") {
  const std::string graded = "pay;grade\n45.000;1,5\n";
  CHECK(parse_table(graded).column(0).numbers() == std::vector<double>{45'000});
  CHECK(stream(graded, parse_table(graded).schema()).table.starts_with("45000 "));

  const std::string timed = "pay;hours;class\n45.000;7,5;c\n";
  const Table table = parse_table(timed, {.ignore = {"hours"}});
  CHECK(table.column(0).numbers() == std::vector<double>{45'000});
  CHECK(stream(timed, table.schema()).table == "45000 c|");
}

TEST_CASE("a reader gives cells as typed") {
  CaseReader reader = CaseReader::of_text("id,coat,body size\n\" 007 \",LONG,+1\n", pets());
  REQUIRE(reader.next());
  CHECK(reader.text(0, reader.column_named("ID", "--id")) == "007");
  CHECK(reader.text(0, reader.column_of(0).value_or(0)) == "+1");
  CHECK(!reader.next());
}

TEST_CASE("a large table is the same on any threads, streamed, and as typed") {
  // Past every change of storage: 256 and 65,536 spellings, and numbers that are only listed.
  Random random(1);
  std::string csv = "few,many,real,class\n";
  std::string expected;
  for (int row = 0; row < 90'000; ++row) {
    const std::string real = row % 50 == 7 ? "?" : shortest_decimal(random.unit() * 100 - 50);
    const std::string line = aq::format("v{},w{},{},c{}", row / 100, row % 70'000, real, row % 3);
    csv += line + (row % 1000 == 0 ? "\r\n\r\n" : "\r\n");
    expected += replaced(line, {{',', " "}}) + "|";
  }
  const ReadOptions all{.nominal = {"many"}};
  for (const std::size_t threads : {1, 3}) {
    set_thread_limit(threads);
    CHECK((rows_of(read(csv, all).table) == expected));
    CHECK((rows_of(read(csv + "v,w,1,\n", all).table) == expected));
    CHECK_THAT(read(csv + "v,w,x,c\n").error, ContainsSubstring("line 90092, column 'real'"));
  }
  set_thread_limit(0);
  CHECK((stream(csv, parse_table(csv, all).schema()).table == expected));
}

TEST_CASE("cells that a spreadsheet would run are guarded") {
  const auto cell = [](std::string_view text) {
    std::string out;
    append_csv_cell(out, text);
    return out;
  };
  for (const std::string text : {"=1+1", "@x", "+SUM(1)", "-A1", "+$B$2*2", "-2+cmd!A0", "'=1"}) {
    CHECK(cell(text) == "'" + text);
    CHECK(unguarded(cell(text)) == text);
  }
  for (const std::string text : {"-1e5", "+", "-", "+1 (555) 010-2000", "-ve", "a=b", "'quoted'"}) {
    CHECK(cell(text) == text);
    CHECK(unguarded(text) == text);
  }
  CHECK(cell("+! ") == "\"+! \"");
  CHECK(cell("=\"a\",b") == "\"'=\"\"a\"\",b\"");
}

TEST_CASE("cells copied at a glance are those written one by one") {
  constexpr std::array pieces = {"1", "25", "B", "B2", "word", "-",  "+",     ".",
                                 " ", ",",  "=", "@",  "'",    "\"", "(",     "!",
                                 "$", ";",  "|", "\t", "\n",   "é",  "\u00a0"};
  Random random(1);
  std::size_t copied = 0;
  for (int trial = 0; trial < 100'000; ++trial) {
    CellList cells;
    cells.add("not, wanted");
    std::string expected = "before";
    for (std::size_t count = 1 + random.below(trial % 4 == 0 ? 40 : 12); count > 0; --count) {
      std::string cell;
      const std::size_t choices = random.below(4) == 0 ? pieces.size() : 6;
      for (std::size_t i = random.below(4); i > 0; --i) cell += pieces.at(random.below(choices));
      cells.add(cell);
      append_csv_cell(expected, cell_text(cell));
      expected += ',';
    }
    std::string out = "before";
    append_cells(out, cells, 1, cells.size());
    REQUIRE(out == expected);
    copied += are_plain(cells, 1, cells.size()) ? 1 : 0;
  }
  CHECK(copied > 20'000);
}

TEST_CASE("cells are written with commas, however they were split") {
  CellList cells;
  cells.add_delimited("a;1,5;;b\n", ';');
  REQUIRE(cells.add_simply_quoted("\"c\"\td\t\"\"\n", '\t'));
  cells.add_words(" e  f\tg");
  cells.add_delimited("h,i\n", ',');
  CHECK(are_plain(cells, 2, cells.size()));
  // As many as a byte's count would overlook.
  const std::string commas = "j" + std::string(256, ',') + "k";
  cells.add(commas);
  CHECK_FALSE(are_plain(cells, 2, cells.size()));
  std::string out;
  append_cells(out, cells, 0, cells.size());
  CHECK(out == "a,\"1,5\",,b,c,d,,e,f,g,h,i,\"" + commas + "\",");
}

TEST_CASE("chosen rows are written as typed") {
  const Scratch scratch;
  scratch.write("t.csv", "Title\n;x;class;note\n7;1,50;YES;a\n8;2;;b\n9;+3;yes;'=c\n11;4;yes;a\n");
  const TypedTable typed(scratch.path("t.csv"), {.decision = "class", .ignore = {"note"}});
  CHECK(written(typed, RowList{0, 1}) == ",x,class,note\n7,\"1,50\",YES,a\n9,+3,yes,'=c\n");
  std::string text;
  typed.write(RowList{1}, typed.table().relabelled({"class", Type::nominal, {"p", "q"}}, {0, 1, 0}),
              [&text](std::string_view part) { text += part; });
  CHECK(text == ",x,class,note\n9,+3,q,'=c\n");

  scratch.write("t.d", "< a x d >\n[ a b d ]\n* p yes\n1 q no\n");
  CHECK(written(TypedTable(scratch.path("t.d")), RowList{0}) == "< a x d >\n[ a b d ]\n* p yes\n");
}

TEST_CASE("any table written and read back is the same") {
  const auto piece = rc::gen::element<std::string>("a", "B", "1", "0.5", ",", ";", "\"", "'", " ",
                                                   "\t", "\n", "=", "+", "-", "@", "(", "é", "|",
                                                   "A1", "%", "#", "?", "NA", "\x1b", "\\", "!");
  const auto text =
      rc::gen::map(rc::gen::resize(4, rc::gen::container<std::vector<std::string>>(piece)),
                   [](const auto& pieces) { return joined(pieces, ""); });
  const Scratch scratch;
  CHECK(rc::check([&] {
    std::string csv;
    append_csv_row(csv, {"p" + *text + "p", "q" + *text + "q", "class"});
    std::string expected;
    // NOLINTNEXTLINE(bugprone-inc-dec-in-conditions): CHECK makes this lambda look like one.
    for (int rows = *rc::gen::inRange(1, 12); rows > 0; --rows) {
      const std::vector<std::string> cells = {*text, *text, "c" + *text + "c"};
      append_csv_row(csv, cells);
      for (const std::string& cell : cells) {
        expected += (as_read(cell).empty() ? "?" : cased_key(as_read(cell))) + " ";
      }
      expected.back() = '|';
    }
    scratch.write("t.csv", csv);
    ReadOptions as_text{.letter_case = LetterCase::keep, .skip = 0};
    as_text.nominal = CaseReader::of_text(csv, {}, as_text).names();
    const TypedTable typed(scratch.path("t.csv"), as_text);
    RC_ASSERT(cased_key(rows_of(shown(typed.table()))) == cased_key(expected));
    RC_ASSERT(read(written(typed, typed.table().all_rows()), as_text).table ==
              shown(typed.table()));
  }));
  for (std::uint64_t seed = 1; seed <= 20; ++seed) {
    scratch.write("t.csv", random_csv(seed));
    const TypedTable typed(scratch.path("t.csv"));
    CHECK(written(typed, typed.table().all_rows()) == random_csv(seed));
  }
}

TEST_CASE("the short cut for plain numbers rounds as strtod does") {
  Random random(2);
  for (int round = 0; round < 20'000; ++round) {
    std::string text = std::to_string(random.next() >> random.below(64));
    text.insert(random.below(text.size() + 1), ".");
    if (round % 2 == 1) text.insert(0, "-");
    REQUIRE(plain_number(text) == std::strtod(text.c_str(), nullptr));
  }
  for (const char* text : {"", "-", ".", "-.", "1.2.3", "1-", "nan", "-inf", "1e999", "0x10"}) {
    CHECK(!plain_number(text));
  }
}

TEST_CASE("ranks agree with a sorted set, however skewed the numbers") {
  Random random(3);
  for (const double spread : {0.0, 1.0, 30.0, 1023.0}) {
    std::vector<double> numbers(5000);
    for (double& number : numbers) {
      const double whole = static_cast<double>(random.below(2001)) - 1000;
      number = whole / 1000 * std::exp2(spread * (2 * random.unit() - 1));
    }
    const std::set<double> distinct(numbers.begin(), numbers.end());
    std::vector<Code> ranks(numbers.size());
    const std::vector<double> ascending = rank(numbers, ranks);
    REQUIRE(std::ranges::equal(ascending, distinct));
    for (std::size_t i = 0; i < numbers.size(); ++i) REQUIRE(ascending[ranks[i]] == numbers[i]);
  }
}

}  // namespace
}  // namespace aq::test
