// What the cells of a column come to.

#include "aq/core/format.hpp"
#include "aq/table/dates.hpp"
#include "support/catch.hpp"
#include "table/reading.hpp"

namespace aq::test {
namespace {

/// A header, and the lines that `pattern` gives for each row's number and that number modulo 2.
std::string rows(std::string header, fmt::format_string<const int&, const int&> pattern,
                 int count) {
  for (int row = 1; row <= count; ++row) header += "\n" + aq::format(pattern, row, row % 2);
  return header + "\n";
}

TEST_CASE("numbers as people write them") {
  CHECK(read_column({"+1", "1e3", "-2.5E-1", ".5", "7.", "-0", "\u22123"}).table ==
        "number 1 1000 -0.25 0.5 7 0 -3");
  CHECK(read_column({"1,234", "0,5", "-1,5e2"}).table == "number 1.234 0.5 -150");
  CHECK(read_column({"1,234", "1,234,567.5", "12,34,567"}).table ==
        "number 1234 1234567.5 1234567");
  CHECK(read_column({"1.234", "1.234,5"}).table == "number 1234 1234.5");
  CHECK(read_column({"1 234", "2\u202f500,5"}).table == "number 1234 2500.5");
  CHECK(read_column({"1'234.5", "12"}).table == "number 1234.5 12");
  CHECK(read_column({"12%", "0", "7.5 %"}).table == "number 12 0 7.5");
  CHECK(read_column({"$1,200.50", "-$5", "$-6", "($7)"}).table == "number 1200.5 -5 -6 -7");
  CHECK(read_column({"3,50 €", "1.200 €"}).table == "number 3.5 1200");
  for (const char* text : {"CA$12", "12,00 kr.", "12 Ft", "12円", "MXN 12"}) {
    CHECK(read_column({text}).table == "number 12");
  }
  CHECK(read_column({"1.50-", "2"}).table == "number -1.5 2");
  CHECK(read_column({"2-", "2+"}).table == "nominal 2- 2+");
  CHECK(read_column({"1.250", "2.500"}).table == "number 1.25 2.5");
  CHECK_THAT(read_column({"5%"}).notes, ContainsSubstring("12% is 12"));
  CHECK_THAT(read_column({"0,5"}).notes, ContainsSubstring("--decimal"));
}

TEST_CASE("a number in doubt is an error unless the file or an option settles it") {
  CHECK_THAT(read_column({"950", "1,234"}).error,
             ContainsSubstring("line 3, column 'x': '1,234'") && ContainsSubstring("--decimal"));
  CHECK_THAT(read_column({"950", "1.234"}).error, ContainsSubstring("--decimal"));
  CHECK(read_column({"950", "1,234"}, {.decimal = '.'}).table == "number 950 1234");
  CHECK(read_column({"950", "1,234"}, {.decimal = ','}).table == "number 950 1.234");
  CHECK(read("a;b;c\n1,234;0,5;p\n").table == "a:number b:number c|1.234 0.5 p|");
  CHECK(read("a,c\n950,p\n1.234,p\n").table == "a:number c|950 p|1.234 p|");
  CHECK(read("a,b,c\n45.000,\"0,5\",p\n").table == "a:number b:number c|45000 0.5 p|");
  CHECK_THAT(read("a;c\n45.000;p\n").notes, ContainsSubstring("points in numbers"));
  CHECK_THAT(read_column({"1.5", "2,5"}).error, ContainsSubstring("'2,5' is not a number with"));
  CHECK_THAT(read_column({"12%", "0.5"}).error, ContainsSubstring("'0.5' is not in the unit"));
  CHECK_THAT(read_column({"5", "£6"}).error, ContainsSubstring("'£6' is not in the unit"));
}

TEST_CASE("missing cells") {
  CHECK(read_column({"1", "", "?", "NA", "n/a", "NaN", "null", "#N/A", "None", "-", "2"}).table ==
        "number 1 ? ? ? ? ? ? ? ? ? 2");
  CHECK(read_column({"1", "#DIV/0!", "#WERT!", "#NOM?", "\\N"}).table == "number 1 ? ? ? ?");
  CHECK_THAT(read_column({"1", "2", "none"}).notes, ContainsSubstring("read as missing"));
  const Reading text = read_column({"US", "NA", "None", "?", ""});
  CHECK(text.table == "nominal US NA None ? ?");
  CHECK_THAT(text.notes, ContainsSubstring("--na 'NA'"));
  CHECK(read_column({"US", "NA", "Na"}, {.missing_marks = {"NA"}}).table == "nominal US ? Na");
  CHECK(read_column({"1", "-9", "-9.0"}, {.missing_marks = {"-9"}}).table == "number 1 ? ?");
  CHECK(read_column({"1", "?", "NA"}, {.missing = Missing::any}).table == "number 1 ?any ?any");
  CHECK(read_column({"*", "?"}, {.missing = Missing::lost}).table == "nominal * ?lost");
  CHECK(parse_table("a,b\n1,x\n", {.missing = Missing::lost}).schema().missing == Missing::lost);
}

TEST_CASE("a few words among many numbers are an error, never a change of type") {
  const std::string numbers = rows("x,class", "{}.5,c{}", 30);
  CHECK_THAT(read(numbers + "about 12,c1\n").error,
             ContainsSubstring("line 32, column 'x': 'about 12' is not a number"));
  CHECK_THAT(read(rows("x,class\ncm,kind", "{}.5,c{}", 30)).error,
             ContainsSubstring("line 2, column 'x': 'cm'"));
  CHECK_THAT(read(numbers + "Total,15\n").error, ContainsSubstring("line 32, column 'x'"));
  CHECK_THAT(read(rows("k,x,class", "k{1},{0},{1}", 30) + "Total,465,15\n").error,
             ContainsSubstring("totals row"));
  CHECK_THAT(read(numbers + "Total,\n").error, ContainsSubstring("totals row"));
  CHECK_THAT(read(rows("x,class\ncm,", "{}.5,c{}", 30)).error, ContainsSubstring("units"));
  CHECK_THAT(read_column({"1.5", "2.5", "x", "4"}).error, ContainsSubstring("line 4"));
  CHECK(read(numbers + "about 12,c1\n", {.nominal = {"x"}}).error.empty());
  CHECK(read_column({"1", "2", "3", "more"}).table == "nominal 1 2 3 more");
  CHECK_THAT(read_column({"1", "more"}, {.numeric = {"x"}}).error, ContainsSubstring("'more'"));
}

TEST_CASE("spellings of one value are joined unless case carries meaning") {
  const Reading joined = read_column({"Yes", "yes", "YES", "yes", "no"});
  CHECK(joined.table == "nominal yes yes yes yes no");
  CHECK_THAT(joined.notes, ContainsSubstring("--case keep"));
  CHECK(read_column({"cafe\u0301", "café", "CAFÉ", "café"}).table == "nominal café café café café");
  CHECK(read_column({"New York", "new  york"}).table == "nominal New York New York");
  CHECK(read_column({"it's 1-2", "it’s 1–2", "ｉｔ's 1-2"}).table ==
        "nominal it's 1-2 it's 1-2 it's 1-2");
  CHECK(read_column({"m²", "m2"}).table == "nominal m² m2");
  const Reading codes = read_column({"AA", "Aa", "aa"});
  CHECK(codes.table == "nominal AA Aa aa");
  CHECK_THAT(codes.notes, ContainsSubstring("--case fold"));
  CHECK(read_column({"hid", "hId", "had", "Had"}).table == "nominal hid hId had Had");
  CHECK(read_column({"Y", "y"}, {.letter_case = LetterCase::fold}).table == "nominal Y Y");
  CHECK(read_column({"Yes", "yes"}, {.letter_case = LetterCase::keep}).table == "nominal Yes yes");
}

TEST_CASE("what may be meant otherwise is read as it stands, with a note") {
  CHECK_THAT(read_column({"high", "high."}).notes, ContainsSubstring("two values"));
  CHECK_THAT(read(rows("x,class", "{} kg,c{}", 30)).notes, ContainsSubstring("30 categories"));
  CHECK_THAT(read(rows("x,class\nnone,c0", "'{}.5',c{}", 30)).notes,
             ContainsSubstring("31 categories"));
  CHECK_THAT(read("class,x\na,p\nb,q\n").notes, ContainsSubstring("the last column, 'x'"));
}

TEST_CASE("digits that are labels stay as typed") {
  const Table table = parse_table("x,class\n5,01\n6,1\n7,7\n8,01\n");
  CHECK(table.schema().decision.values == std::vector<std::string>{"01", "1", "7"});
  CHECK(read_column({"02134", "90210"}, {}, "ZipCode").table == "nominal 02134 90210");
  CHECK(read_column({"=\"02134\"", "=\"\"", "90210"}, {}, "zip").table == "nominal 02134 ? 90210");
  CHECK(read_column({"007", "12"}, {}, "area_code").table == "nominal 007 12");
  CHECK(read_column({"12345678901234567890", "12345678901234567891"}).table ==
        "nominal 12345678901234567890 12345678901234567891");
  const Reading padded = read_column({"00202", "00043"}, {}, "A14");
  CHECK(padded.table == "number 202 43");
  CHECK_THAT(padded.notes, ContainsSubstring("--nominal"));
}

TEST_CASE("dates") {
  for (const char* text : {"2024-01-31", "2024/1/31", "31.01.2024", "31/01/24", "1/31/2024",
                           "31 Jan 2024", "31-JAN-24", "January 31st, 2024", "Wed, 31 Jan 2024",
                           "2024. 01. 31.", "31 Jan 2024 at 00:00", "2024-01-31 00:00:00",
                           "1/31/2024 12:00 AM", "2024-01-31T01:00+01:00"}) {
    CHECK(read_column({text, "NA"}).table == "date 2024-01-31 ?");
  }
  CHECK(read_column({"01/02/2024", "13/02/2024"}).table == "date 2024-02-01 2024-02-13");
  CHECK(read_column({"01/02/2024", "02/13/2024"}).table == "date 2024-01-02 2024-02-13");
  CHECK_THAT(read_column({"01/02/2024"}).error,
             ContainsSubstring("'01/02/2024' could be") && ContainsSubstring("--date-format"));
  CHECK(read_column({"01/02/2024"}, {.date_format = "mdy"}).table == "date 2024-01-02");
  CHECK(read_column({"01/02/03"}, {.date_format = "ymd"}).table == "date 2001-02-03");
  CHECK(read_column({"20240131"}, {.date_format = "%Y%m%d"}).table == "date 2024-01-31");
  CHECK(read_column({"123456"}, {.date_format = "%Y%m%d"}).table == "number 123456");
  CHECK(read_column({"20240131", "20249999"}, {.date_format = "%Y%m%d"}).table ==
        "number 20240131 20249999");
  CHECK_THAT(read_column({"13/02/2024", "02/13/2024"}).error, ContainsSubstring("line 3"));
  CHECK_THAT(read_column({"2024-01-01", "2024-01-02", "2024-01-03", "2024-02-30"}).error,
             ContainsSubstring("'2024-02-30' is not a date"));
  CHECK(read_column({"3-5", "10-12", "1.2.10", "3-May"}).table == "nominal 3-5 10-12 1.2.10 3-May");
  CHECK(parse_date("1970-01-02T00:00:01") == 86401.0);
  for (const char* text : {"0001-01-01", "1969-12-31T23:59:59.001", "9999-12-31T09:30:00"}) {
    CHECK(format_date(parse_date(text).value_or(0)) == text);
  }
}

TEST_CASE("columns that only identify rows are left out with a note") {
  const std::string text = GENERATE(
      rows("Case,a,class", "{0},a{1},c{1}", 7), rows(",a,class", "{0}0,a{1},c{1}", 7),
      rows("turn,a,class", "{0},a{1},c{1}", 7), rows("a,CustomerID,class", "a{1},9{0}7,c{1}", 7),
      rows(",a,class", "{1},a{1},c{1}", 7), rows("Unnamed: 0,a,class", "{1},a{1},c{1}", 7),
      rows("who,a,class", "p{0},a{1},c{1}", 21));
  CAPTURE(text);
  const Reading reading = read(text);
  CHECK(reading.table.starts_with("a:nominal class|a1 c1|"));
  CHECK_THAT(reading.notes, ContainsSubstring("left out"));
}

TEST_CASE("other all-distinct columns stay") {
  const auto attributes = [](const std::string& text, const ReadOptions& options = {}) {
    return parse_table(text, options).attribute_count();
  };
  CHECK(attributes(rows("Case,a,class", "{0},a{1},c{1}", 7), {.numeric = {"case"}}) == 2);
  CHECK(attributes(rows("humid,a,class", "{0}0,a{1},c{1}", 30)) == 2);
  CHECK(attributes(rows("colour,a,class", "p{0},a{1},c{1}", 7)) == 2);
  CHECK(attributes(rows("x,class", "{0},c{1}", 30)) == 1);
}

TEST_CASE("degenerate tables are read, with counts") {
  const Reading reading = read("a,b,c,class\n1,,p,x\n1,,q,\n1,,r,x\n1,,s,?\n");
  CHECK(reading.table == "a:number b:nominal c:nominal class|1 ? p x|1 ? r x|");
  for (const char* note : {"1 column is constant: 'a'", "1 column is empty: 'b'",
                           "2 rows without a value", "all 2 rows have the one class"}) {
    CHECK_THAT(reading.notes, ContainsSubstring(note));
  }
  const Table table = parse_table("c,class\np,NA\nq,1\nr,0\ns,\n");
  CHECK(table.attribute(0).values == std::vector<std::string>{"q", "r"});
  CHECK(table.row_number(0) == 2);
  CHECK(table.record_count() == 4);
  CHECK_THAT(read("a,class\n1,\n").error, ContainsSubstring("--decision"));
}

TEST_CASE("a decision that is a measurement must be insisted on") {
  const std::string text = rows("a,price", "a{1},{0}.5", 21);
  CHECK_THAT(read(text).error, ContainsSubstring("--decision") && ContainsSubstring("--nominal"));
  CHECK(parse_table(text, {.nominal = {"price"}}).class_count() == 21);
  CHECK(parse_table(text, {.decision = "A"}).class_count() == 2);
  for (const std::string unit : {"", "%"}) {
    std::string scores = "a,score\n";
    for (int row = 0; row < 1000; ++row)
      scores += aq::format("a{},{}{}\n", row % 2, row % 100, unit);
    CHECK_THAT(read(scores).notes, ContainsSubstring("like a measurement"));
    CHECK(read(scores, {.nominal = {"score"}}).notes.empty());
  }
}

TEST_CASE("options name columns in any case or spacing, singly or in lists") {
  const std::string text = "Pet Size,\"a,b\",c,d,class\nbig,7,2,3,x\nSMALL,8,2,4,y\n";
  const Attribute order{"pet_size", Type::ordinal, {"small", "medium", "big"}};
  CHECK(read(text, {.ignore = {"a,b"}, .nominal = {"c, D"}, .ordinal = {order}}).table ==
        "Pet Size:ordinal c:nominal d:nominal class|big 2 3 x|small 2 4 y|");
  CHECK(parse_table(text, {.ordinal = {order}}).column(0).code(0) == 2);
  CHECK_THAT(read(text, {.ordinal = {{"petsize", Type::ordinal, {"big"}}}}).error,
             ContainsSubstring("line 3, column 'Pet Size': 'SMALL'"));
  CHECK_THAT(read(text, {.ignore = {"e"}}).error, ContainsSubstring("--ignore names 'e'"));
  CHECK_THAT(read(text, {.ignore = {"class"}}).error, ContainsSubstring("is the decision"));
  CHECK_THAT(read(text, {.nominal = {"c"}, .numeric = {"c"}}).error, ContainsSubstring("both"));
}

}  // namespace
}  // namespace aq::test
