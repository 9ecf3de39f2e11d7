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
  CHECK(read_column({"high", "high.", "'high'", "..."}).table == "nominal high high high ...");
  CHECK(read_column({"True", "1", "False", "0", "T"}).table ==
        "nominal True True False False True");
  CHECK(read_column({"t", "f", "n", "y"}).table == "nominal t f n y");
  CHECK(read_column({"m²", "m2"}).table == "nominal m² m2");
  const Reading codes = read_column({"AA", "Aa", "aa"});
  CHECK(codes.table == "nominal AA Aa aa");
  CHECK_THAT(codes.notes, ContainsSubstring("--case fold"));
  CHECK(read_column({"hid", "hId", "had", "Had"}).table == "nominal hid hId had Had");
  CHECK(read_column({"Y", "y"}, {.letter_case = LetterCase::fold}).table == "nominal Y Y");
  CHECK(read_column({"Yes", "yes"}, {.letter_case = LetterCase::keep}).table == "nominal Yes yes");
}

TEST_CASE("what may be meant otherwise is read as it stands, with a note") {
  CHECK_THAT(read(rows("x,class", "{} kg,c{}", 30)).notes, ContainsSubstring("30 categories"));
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
  const auto repeated = [](std::string_view name, int step, std::string_view suffix) {
    std::string csv = aq::format("a,{}\n", name);
    for (int row = 0; row < 1000; ++row) csv += aq::format("a,{}{}\n", row % 120 * step, suffix);
    return csv;
  };
  for (const std::string& amounts : {repeated("y", 1, ".99"), repeated("y", 1, "%"),
                                     repeated("y", 37, ""), repeated("list price", 1, "")}) {
    CHECK_THAT(read(amounts).error, ContainsSubstring("like a measurement"));
  }
  CHECK(parse_table(repeated("y", 1, ".99"), {.nominal = {"y"}}).class_count() == 120);
  CHECK(parse_table(repeated("y", 1, "")).class_count() == 120);
  CHECK(parse_table(repeated("product code", 37, "")).class_count() == 120);
}

TEST_CASE("what programs write for missing is missing among words and classes") {
  CHECK(read_column({"red", "NA", "#N/A", "\\N", "NULL", "nan", "None", "Nat", "."}).table ==
        "nominal red ? ? ? ? ? None Nat .");
  CHECK(read_column({"red", "NA"}, {.nominal = {"x"}}).table == "nominal red NA");
  CHECK(read_column({"02134", ".", "None"}, {}, "zip").table == "nominal 02134 ? ?");
  CHECK(read("x,y\n1,a\n2,NA\n3,b\n").table == "x:number y|1 a|3 b|");
  CHECK(read("x,y\n1,1\n2,.\n3,2\n").table == "x:number y|1 1|3 2|");
  CHECK(read("x,y\n1,1\n2,None\n3,2\n").table == "x:number y|1 1|2 None|3 2|");
  CHECK(read("x,y\nlow,a\nNA,b\n", {.ordinal = {{"x", Type::ordinal, {"low"}}}}).table ==
        "x:ordinal y|low a|? b|");
}

TEST_CASE("a zero fraction joins only where every value is a number") {
  CHECK(parse_table("x,y\n1,250.0\n2,250.00\n3,250\n4,V45\n").class_count() == 4);
  CHECK(parse_table("x,y\n1,1.0\n2,1\n3,2\n").class_count() == 2);
  CHECK(read(rows("dx,class", "2{}.1,c{}", 30) + "V45,c1\nV46,c1\nE812.0,c0\n")
            .table.starts_with("dx:nominal"));
}

TEST_CASE("infinity lies beyond every number") {
  CHECK(read_column({"0.5", "10.5", "inf", "-Infinity", "NaN"}).table ==
        "number 0.5 10.5 11.5 -0.5 ?");
  CHECK(read_column({"3", "+Inf"}).table == "number 3 4");
  CHECK(read_column({"2024-01-01", "2024-01-11", "infinity"}).table ==
        "date 2024-01-01 2024-01-11 2024-01-12");
  CHECK(read_column({"INF", "OUT"}).table == "nominal INF OUT");
  const Schema trained = parse_table("x,y\n0,a\n10,b\n").schema();
  CHECK(stream("x\ninf\n-inf\n50\n", trained).table == "11|-1|50|");
}

TEST_CASE("two-digit years keep a column's dates together") {
  CHECK(read_column({"1/31/55", "1/31/70", "1/31/24"}).table ==
        "date 1955-01-31 1970-01-31 2024-01-31");
  CHECK(read_column({"1/31/30", "1/31/45", "1/31/48", "1/31/70", "1/31/90"}).table ==
        "date 1930-01-31 1945-01-31 1948-01-31 1970-01-31 1990-01-31");
  CHECK(read_column({"1/31/25", "1/31/45", "1/31/50"}).table ==
        "date 2025-01-31 2045-01-31 2050-01-31");
  CHECK(read_column({"1/31/1920", "1/31/25"}).table == "date 1920-01-31 1925-01-31");
  const Schema born = parse_table("born,y\n1935-03-05,a\n1990-03-05,b\n9999-12-31,b\n").schema();
  CHECK(stream("born\n03/18/49\n03/18/30\n03/18/05\n", born).table ==
        "1949-03-18|1930-03-18|2005-03-18|");
}

TEST_CASE("a second header above columns of words is refused") {
  CHECK_THAT(read(rows("q1,q2\nDo you smoke?,Your verdict", "a{1},c{1}", 30)).error,
             ContainsSubstring("line 2") && ContainsSubstring("second header"));
  CHECK(read(rows("q1,q2\n,", "a{1},c{1}", 30)).error.empty());
  CHECK(read(rows("q1,q2\na1,rare", "a{1},c{1}", 30)).error.empty());
}

TEST_CASE("groups, times and weights come from the columns that are named") {
  const std::string text =
      "g,t,w,x,y\nb,2024-01-02,2,1,p\n,2024-01-01,0.5,2,q\nz,2024-01-03,0,3,p\n"
      "a,1970-01-02,1,4,\nB,1970-01-01,3,5,q\nb,1970-01-01,1,6,q\n";
  const Table table = parse_table(text, {.group = "g", .time = "t", .row_weights = "w"});
  CHECK(table.attribute_count() == 2);
  CHECK(table.design().groups == std::vector<Code>{0, 1, 2, 0});
  CHECK(table.design().row_weights == std::vector<double>{2, 0.5, 3, 1});
  CHECK(table.times()[0] - table.times()[1] == 86400);
  CHECK(table.row_number(2) == 5);
  CHECK(table.record_count() == 6);
  CHECK(table.relabelled(table.schema().decision, {0, 0, 0, 0}).row_weights().size() == 4);
  CHECK(parse_table(text, {.ignore = {"t"}, .time = "t"}).times().size() == 5);

  const auto error = [](std::string_view weight) {
    return read(aq::format("w,x,y\n0,1,p\n{},2,q\n", weight), {.row_weights = "w"}).error;
  };
  CHECK_THAT(error("-1"), ContainsSubstring("line 3, column 'w': '-1' is not from 0"));
  CHECK_THAT(error("heavy"), ContainsSubstring("'heavy' is not a number"));
  CHECK_THAT(error("inf"), ContainsSubstring("'inf' is not a number"));
  CHECK_THAT(error("NA"), ContainsSubstring("no weight"));
  CHECK_THAT(error("0"), ContainsSubstring("every row's weight is zero"));
  CHECK_THAT(read(text, {.time = "g"}).error, ContainsSubstring("neither numbers nor dates"));
  CHECK_THAT(read(text, {.group = "y"}).error, ContainsSubstring("is the decision"));
  CHECK_THAT(read(text, {.group = "w", .row_weights = "w"}).error, ContainsSubstring("both"));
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
