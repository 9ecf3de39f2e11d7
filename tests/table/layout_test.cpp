// Dialects, headers and the three formats.

#include "aq/core/format.hpp"
#include "support/catch.hpp"
#include "table/reading.hpp"

namespace aq::test {
namespace {

using namespace std::string_literals;

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): a throw fails the tests, as it should.
const std::string clean = "size,colour,class\n1.5,red,yes\n2,blue,no\n3,red,no\n";
// NOLINTNEXTLINE(bugprone-throwing-static-initialization): a throw fails the tests, as it should.
const std::string clean_table = "size:number colour:nominal class|1.5 red yes|2 blue no|3 red no|";

std::string with(char old, std::string_view replacement) {
  return replaced(clean, {{old, replacement}});
}

TEST_CASE("every dialect gives the clean table") {
  const std::string text = GENERATE(
      as<std::string>{}, clean, with(',', ";"), with(',', "\t"), with(',', "|"), with(',', " , "),
      with(',', ",\t"), with('\n', "\r\n"), with('\n', "\r"), with('\n', "\r\r\n"),
      with('\n', ",\n"), with('\n', "\n\n"), with('\n', "\n,,\n"), with('\n', "\n \t\n"),
      with(',', "\u00a0,"), clean.substr(0, clean.size() - 1), "\xef\xbb\xbf" + clean,
      "sep=;\n" + with(',', ";"), "\xef\xbb\xbfsep=~\r\n" + with(',', "~"), "\n\n" + clean,
      "```csv\n" + clean + "```\n",
      "\"size\",\"colour\",\"class\"\n\"1.5\", \" red \" ,yes\n2,\"blue\",no\n3,red,\"no\"\n"s,
      "size,colour,class\n----,------,-----\n1.5,red,yes\n2,blue,no\n3,red,no\n"s, with(',', " "),
      "size  colour class\n 1.5  red    yes \n   2  blue\tno\n   3  red    no\n"s,
      "size\tcolour\tclass\n1.5\tred\tyes\n2\t\tblue\tno\n3\tred\tno\n"s,
      "'size','colour','class'\n1.5,'red','yes'\n'2','blue','no'\n3,'red','no'\n"s,
      " size | colour | class\n------+--------+------\n  1.5 | red | yes\n 2 | blue | no\n 3 | red | no\n(3 rows)\n"s,
      "\"size\" \"colour\" \"class\"\n\"1\" 1.5 \"red\" \"yes\"\n\"4\" 2 \"blue\" \"no\"\n\"5\" 3 \"red\" \"no\"\n"s,
      "size,colour,class\nr1,1.5,red,yes\nr2,2,blue,no\nr3,3,red,no\n"s,
      "size\tcolour\tclass\nc\td\td\n\t\tclass\n1.5\tred\tyes\n2\tblue\tno\n3\tred\tno\n"s,
      "size;colour;class\n1,5;red;yes\n2;blue;no\n3;red;no\n"s,
      "size,colour,class\n1.5,red,yes,\n2,blue,no,,\n3,red,no\n"s);
  CAPTURE(text);
  CHECK(read(text).table == clean_table);
}

TEST_CASE("titles and export notes above the header are skipped with a note") {
  const std::string above =
      GENERATE("Sales report\n"s, "Sales report,,\n,,\n"s, "Sales report\nExported: May 1, 2024\n"s,
               "# Sales report, by size, colour\n"s, "Sales report, all shops, May, 2024\n"s,
               "Sales report, all shops, May\n\n"s, "Sales report,Ann,\nRows,3,\n"s,
               "\"Sales report\nof May\"\n"s, "[Sales report]\n"s, "\"Sales report\" of May\n"s);
  CAPTURE(above);
  const Reading reading = read(above + clean);
  CHECK(reading.table == clean_table);
  CHECK_THAT(reading.notes, ContainsSubstring("Sales report") && ContainsSubstring("--skip"));
}

TEST_CASE("many lines of notes, and a repeated header, are skipped") {
  std::string notes;
  for (int line = 0; line < 90; ++line) notes += aq::format("Remark {}\n", line);
  CHECK_THAT(read(notes + clean + clean + clean + clean).table,
             ContainsSubstring(clean_table + "1.5 red yes|"));
  CHECK_THAT(read(clean + clean).notes, ContainsSubstring("repeat the header"));
}

TEST_CASE("options override the dialect and the header") {
  CHECK(read(with(',', ":"), {.delimiter = ':'}).table == clean_table);
  CHECK(read("a,b,c\n" + clean, {.skip = 1}).table == clean_table);
  CHECK(read("1,a\n2,a\n", {.no_header = true}).table == "column1:number column2|1 a|2 a|");
  CHECK(read("1,a\n2,a\n", {.skip = 0}).table == "1:number a|2 a|");
  CHECK_THAT(read(with(',', ";")).notes, ContainsSubstring("--delimiter"));
}

TEST_CASE("numbers may be names") {
  CHECK_THAT(read("2019,2020,class\n5,3,a\n6,1,a\n7,1,b\n").table,
             ContainsSubstring("2019:number 2020:number class|5 3 a|"));
  CHECK_THAT(read("0,1,2\n5,3,0\n6,1,0\n").table, ContainsSubstring("0:number 1:number 2|5 3 0|"));
}

TEST_CASE("quotes hold separators, quotes and line ends") {
  CHECK(read("\"a\",class\n\",\",\"p\"\n\"\",q\n\"\"\"\",\"p,\"\n").table ==
        "a:nominal class|, p|? q|\" p,|");
  CHECK(read("\"a, b\",class\n\"x;\"\"y\"\"\r\nz\",p\n5'10\",q\n").table ==
        "a, b:nominal class|x;\"y\"\nz p|5'10\" q|");
}

TEST_CASE("stray quotes swallow no rows") {
  CHECK(read("t\tn\ty\nok\t1\ta\n\"late\t2\ta\nok\t3\tb\npipe 5\"\t4\tb\n\"last\t5\tb\n").table ==
        "t:nominal n:number y|ok 1 a|\"late 2 a|ok 3 b|pipe 5\" 4 b|\"last 5 b|");
  CHECK(read("t,n,y\n\"Big\" sale,1,\"a\"\nok,2,b\n").table ==
        "t:nominal n:number y|\"Big\" sale 1 a|ok 2 b|");
  CHECK(read("n\tt\n1\t\"two\nlines\"\n2\tb\n").table == "n:number t|1 two\nlines|2 b|");
  CHECK(read("n,t,y\n1,\"Main St, 3\nRome, IT\",a\n2,b,a\n").table ==
        "n:number t:nominal y|1 Main St, 3\nRome, IT a|2 b a|");
  CHECK(read("n,t,y\n1,'a, b',p\n2,c,q\n3,c,q\n").table ==
        "n:number t:nominal y|1 a, b p|2 c q|3 c q|");
}

TEST_CASE("the files of C4.5, Orange and KEEL") {
  CHECK(read("41,F,well.|11\n23,M,ill.|12\n", {.no_header = true}).table ==
        "column1:number column2:nominal column3|41 F well|23 M ill|");
  CHECK(read("1,2,a;b,p\n3,4,c;d,q\n", {.no_header = true}).table.ends_with("|3 4 c;d q|"));
  CHECK(read("y\tsize\twho\nyes no\tdiscrete\tstring\nclass\t\tmeta\nyes\t1\tAnn\nno\t2\tBo\n")
            .table == "size:nominal y|1 yes|2 no|");
  CHECK(read("a,y\nc,d\nm,c\n", {.skip = 0}).table == "a:nominal y|c d|m c|");
  CHECK(
      read("@relation r\n@attribute y{p, q}\n@attribute a real [0.0, 9.0]\n@attribute b "
           "integer[1,5]\n"
           "@attribute c {u, v}\n@inputs a, c\n@outputs y\n@data\np, 1.0, 2, <null>\nq, 8, 3, v\n")
          .table == "a:number c:nominal y|1 ? p|8 v q|");
}

TEST_CASE("ARFF dates follow their pattern, or are refused") {
  const auto date = [](std::string_view pattern, std::string_view cell) {
    return read(aq::format(
                    "@relation r\n@attribute d date \"{}\"\n@attribute y {{a}}\n@data\n\"{}\",a\n",
                    pattern, cell))
        .table;
  };
  CHECK(date("dd-MM-yy", "01-02-55") == "d:date y|1955-02-01 a|");
  CHECK(date("dd-MM-yy", "01-02-1901") == "d:date y|1901-02-01 a|");
  CHECK(date("dd/MM/yyyy HH:mm:ss.SSS", "01/02/2020 10:00:00.250") ==
        "d:date y|2020-02-01T10:00:00.250 a|");
  CHECK(date("yyyy-MM-dd'T'HH:mmZ", "2020-02-01T10:00+0100") == "d:date y|2020-02-01T09:00:00 a|");
  CHECK_THAT(date("dd/MM/yyyy", "01/25/2020"), ContainsSubstring("does not fit"));
  CHECK_THAT(date("yyyy-ww", "2020-07"), ContainsSubstring("cannot be read"));
}

TEST_CASE("a name may occur twice if those columns are not needed") {
  const std::string text = "a,score,score,y\n1,2,3,p\n4,5,6,q\n";
  const Table table = parse_table(text, {.ignore = {"score"}});
  CHECK(shown(table) == "a:number y|1 p|4 q|");
  CHECK(stream(text, table.schema()).table == "1 p|4 q|");
  CHECK_THAT(stream(text, {{{"score", Type::number}}}).error, ContainsSubstring("duplicate name"));
}

TEST_CASE("other encodings are read only when named") {
  const std::string latin = "a,class\nx,p\ncaf\xe9,q\n";
  CHECK_THAT(read(latin).error, ContainsSubstring("line 3") && ContainsSubstring("--encoding"));
  CHECK(read(latin, {.encoding = "windows-1252"}).table == "a:nominal class|x p|café q|");
  std::string wide = "\xff\xfe";
  for (const char c : clean) wide += {c, '\0'};
  CHECK_THAT(read(wide).error, ContainsSubstring("--encoding UTF-16"));
  CHECK(read(wide, {.encoding = "UTF-16"}).table == clean_table);
  CHECK_THAT(read(wide + "x", {.encoding = "UTF-16"}).error, ContainsSubstring("not UTF-16"));
  CHECK_THAT(read(clean, {.encoding = "runic"}).error, ContainsSubstring("--encoding 'runic'"));
}

TEST_CASE("a broken file gets an error with the cause and the line") {
  const auto [text, line, cause] = GENERATE(table<std::string, std::string, std::string>({
      {"1.5,red,yes\n2,blue,no\n3,red,no\n", "line 1", "--no-header"},
      {"red,big,yes\nblue,big,no\nred,small,yes\n", "line 1", "--no-header"},
      {"a,b,a,class\n1,2,3,x\n", "line 1", "duplicate name 'a'"},
      {clean + "4,red\n", "line 5", "2 cells"},
      {clean + "\n4,red,no,more\n", "line 6", "4 cells"},
      {"size,class\n1,5,a\n2,5,b\n7,25,a\n", "line 2", "3 cells"},
      {clean + "4,\"red,no\n5,blue,no\n6,pipe 5\",no\n", "line 5", "down to line 7"},
      {"note,y\nok,lo\n\"late,lo\nok,hi\npipe 5\",hi\n", "line 3", "down to line 5"},
      {"PAR1\x15\x04", "line 1", "read_parquet"},
      {"$FL2@(#) IBM SPSS", "line 1", "read_spss"},
      {"<stata_dta><header>", "line 1", "read_stata"},
      {std::string(12, '\0') + "\xc2\xea\x81\x60", "line 1", "read_sas"},
      {"a,class\n1,2,3,4,x\n2,3,4,5,x\n3,4,5,6,x\n", "line 2", "5 cells"},
      {"size,colour,age,class\n1.5,red,yes\n2,blue,no\n3,red,no\n", "line 2", "3 cells"},
      {clean + "4,\"red,no\n5,blue,no\n", "line 5", "unclosed quote"},
      {clean + "4,\"red,no\n5,\"blue\",no\n", "line 5", "unclosed quote"},
      {"", "line 1", "empty"},
      {"\n \n,,\n", "line 1", "empty"},
      {"a,b,class\n", "line 1", "no rows"},
      {"a:b:class\n1:2:x\n", "line 1", "--delimiter"},
      {"PK\x03\x04\x14", "line 1", "workbook"},
      {"\xd0\xcf\x11\xe0\xa1\xb1", "line 1", "workbook"},
      {"a,b\nx\0y,z\n"s, "line 2", "--encoding"},
  }));
  CAPTURE(text);
  CHECK_THAT(read(text).error, ContainsSubstring(line) && ContainsSubstring(cause));
}

TEST_CASE("ARFF keeps its declared types and values") {
  const std::string header =
      "% Weather\n@RELATION w\n@attribute 'the sky' {sunny, 'it\\'s, wet', Sunny}\n"
      "@attribute rank {1,2,3}\n@attribute heat REAL % degrees\n"
      "@attribute seen date \"dd/MM/yyyy\"\n@attribute play{yes,no}\n\n@data\n";
  const std::string names = "the sky:nominal rank:nominal heat:number seen:date play|";
  CHECK(read(header + "'it\\'s, wet',1,85,01/02/2024,no\n% gap\nSunny 2 ? ? yes\n"
                      "sunny, 3, -1e1, '02/02/2024', no, {1}\n")
            .table == names +
                          "it's, wet 1 85 2024-02-01 no|Sunny 2 ? ? yes|"
                          "sunny 3 -10 2024-02-02 no|");
  CHECK(read(header + "{2 7, 4 no}\n{0 Sunny, 3 ?}\n").table ==
        names + "sunny 1 7 1970-01-01 no|Sunny 1 0 ? yes|");

  const auto error = [&](const std::string& row) { return read(header + row).error; };
  CHECK_THAT(error("windy,1,1,?,no"), ContainsSubstring("line 10, column 'the sky': 'windy'"));
  CHECK_THAT(error("sunny,1,hot,?,no"), ContainsSubstring("'hot' is not a number"));
  CHECK_THAT(error("sunny,1,1"), ContainsSubstring("3 values"));
  CHECK_THAT(error("sunny,1,1,?,no,no"), ContainsSubstring("more than 5 values"));
  CHECK_THAT(error("sunny,1,1,?,no,{2}"), ContainsSubstring("weight"));
  CHECK_THAT(error("{4 no, 2 7}"), ContainsSubstring("out of order"));
  CHECK_THAT(error("'sunny,1,1,?,no"), ContainsSubstring("unclosed quote"));
  CHECK_THAT(read("@relation r\n@attribute a relational\n").error, ContainsSubstring("relational"));
  CHECK_THAT(read("@relation r\n@attribute a real\n").error, ContainsSubstring("@data"));
}

TEST_CASE("a LERS file is a stream of words") {
  CHECK(read("! Made by hand\n<a x d a>\n[ size name class!glued\n range]\n"
             "1.5 n1 yes 0..1 ? n2\nno * ! two cases\n- n3 yes 2\n")
            .table == "size:number range:nominal class|1.5 0..1 yes|?lost ?any no|?concept 2 yes|");
  CHECK(read("[ a b[cm] d ]\np 1 yes\n").table == "a:nominal b[cm]:number d|p 1 yes|");
  CHECK(read("[a b],[c]\np,yes\n").table == "[a b]:nominal [c]|p yes|");
  CHECK_THAT(read("[ a d ]\np yes\nq\nr no\n").error, ContainsSubstring("on line 3"));
  CHECK_THAT(read("< a a d >\n[ a d ]\np yes\n").error, ContainsSubstring("declares 3"));
  CHECK_THAT(read("< a d >\n[ a d\np yes\n").error, ContainsSubstring("not closed"));
}

TEST_CASE("LERS cases may straddle lines and batches") {
  std::string lers = "[ a b d ]\n";
  std::string csv = "a,b,d\n";
  for (int row = 0; row < 9000; ++row) {
    lers += aq::format("v{}\n{} c{} ", row % 7, row % 11, row % 3);
    csv += aq::format("v{},{},c{}\n", row % 7, row % 11, row % 3);
  }
  CHECK(read(lers).table == read(csv).table);
}

}  // namespace
}  // namespace aq::test
