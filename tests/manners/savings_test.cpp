// One table as other programs save it, through every command that reads tables.

#include "manners/commands.hpp"

namespace aq::test {
namespace {

/// iris's columns, holding a decimal, a large whole number, a date and a text.
std::string mixed_table() {
  const std::vector<std::string> towns = {"Zürich", "New York", "Oslo"};
  std::string text = "sepallength,sepalwidth,petallength,petalwidth,class\n";
  for (int row = 0; row < 42; ++row) {
    const int size = row * 17 % 23;
    const int amount = row * 7919 % 9000 + 1000;
    const int month = row * 5 % 12 + 1;
    const int points = (size > 11) + (amount > 5000) + (month > 6) + (row % 3 == 0);
    text += aq::format("{},{},2024-{:02}-{},{},{}\n", row == 9 ? "" : aq::format("{}.5", size),
                       amount, month, row % 18 + 10, towns[row % 3], points > 1 ? "good" : "bad");
  }
  return text;
}

struct MixedPlace : Scratch {
  MixedPlace() {
    write("iris.csv", mixed_table());
    output("aq-induce iris.csv -o iris.rules");
  }

  /// Tables that are written hold their cells as typed, so they are compared by their rules. Those
  /// may differ in the line that records per cent signs.
  std::string result(const std::string& command) const {
    if (command.starts_with("aq report")) return output(command + " --examples 0");
    const bool writes_table = command.starts_with("aq edit") || command.starts_with("aq decompose");
    return output(command + (writes_table ? " | aq-induce -" : "") + " | sed '/^percent /d'");
  }
};

TEST_CASE("a table gives the same result however it was saved") {
  const MixedPlace place;
  const std::vector<std::string> commands = commands_reading("t.csv");
  std::vector<std::string> clean;
  clean.reserve(commands.size());
  place.output("cp iris.csv t.csv");
  for (const std::string& command : commands) clean.push_back(place.result(command));
  for (
      const std::string saving : {
          "gzip",
          "{ gzip; gzip </dev/null; head -c 512 /dev/zero; }",
          R"(tr ',\n' '\t\r')",
          R"(sed 's/,/ | /g; s/$/|/; 5s/^/\n/; $s/$/\n||||\n||||/')",
          // Excel in Germany, with a title
          R"(sed -E '1s/^/\xef\xbb\xbfSurvey,,,,\n,,,,\n/; y/,./;,/; s/$/\r/
                      s/;([0-9])([0-9]{3});(....)-(..)-(..)/;\1.\2,00 €;\5.\4.\3/')",
          // Excel in America
          R"(sed -E '1s/^/sep=,\n/; s/5,/5%,/; s/,([0-9])([0-9]{3}),(....)-0?(..?)-(..)/,"$\1,\2.00",\4\/\5\/\3/')",
          // Google Sheets in Germany
          R"(sed -E 's/^([0-9]+)\.5/"\1,5"/; s/,([0-9])([0-9]{3}),/,\1.\2,/')",
          // R's write.csv
          R"(awk -F, -v OFS=, -v q='"' '{ $1 = q (NR > 1 ? NR - 1 : "") q OFS ($1 ? $1 : "NA")
                                            $4 = q $4 q; $5 = q $5 q; print }')",
          // pandas, with its index and its floats and times
          R"(awk -F, -v OFS=, 'NR == 1 { print "", $0; next }
                  { $2 = sprintf("%+e", $2); $3 = $3 " 00:00:00+00:00"; print (NR - 2) % 21, $0 }')",
          // A database shell
          R"(sed '1s/$/\n---,---,---,---,---/; s/^,/NULL,/')",
          // Typed by several people
          R"(sed '8s/Zürich/Zu\xcc\x88rich/; 9s/New York/NEW  YORK /; 10s/Oslo/oslo/; 12s/good\|bad/\U&/')",
      }) {
    place.output(saving + " <iris.csv >t.csv && ! cmp -s iris.csv t.csv");
    for (std::size_t i = 0; i < commands.size(); ++i) {
      CAPTURE(saving, commands[i]);
      CHECK((place.result(commands[i]) == clean[i]));
    }
  }
}

TEST_CASE("standard input is read like a file") {
  const MixedPlace place;
  const std::vector<std::string> named = commands_reading("iris.csv");
  const std::vector<std::string> piped = commands_reading("- < <(gzip <iris.csv)");
  for (std::size_t i = 0; i < named.size(); ++i) {
    CAPTURE(piped[i]);
    const std::string result = place.output(piped[i]);
    // The report names its table.
    if (!named[i].starts_with("aq report")) CHECK(result == place.output(named[i]));
  }
}

TEST_CASE("every command names the cause of a file that is broken or in doubt") {
  const MixedPlace place;
  for (const auto& [damage, cause] : std::vector<std::pair<std::string, std::string>>{
           {"tail -n +2", "line 1: this looks like data"},
           {"sed 1s/sepalwidth/class/", "line 1: columns 2 and 5 have the duplicate name"},
           {"sed '7s/,[a-z]*$//'", "line 7: the row has 4 cells"},
           {"sed '7s/$/,x/'", "line 7: the row has 6 cells"},
           {"sed '7s/^/\"/'", "line 7: cell 1 has an unclosed quote"},
           {"head -0", "line 1: the file is empty"},
           {"head -1", "line 1: there is a header but no rows"},
           {R"(sed '1s/^/PK\x03\x04/')", "line 1: this is a workbook"},
           {"iconv -f UTF-8 -t LATIN1", "line 2: byte 0xfc is not UTF-8 text: name"},
           {"sed '2icm,EUR,day,town,kind'", "line 2, column 'sepallength': 'cm'"},
           {"sed '$aTotal,1,,,'", "line 44, column 'sepallength': 'Total'"},
           {R"(sed -E 's/^([0-9]+)\.5/\1/; s/,([0-9])([0-9]{3}),/,"\1,\2",/')", "--decimal"},
           {R"(sed -E 's/2024-(..)-../01\/\1\/2024/')", "--date-format"}}) {
    place.output(damage + " <iris.csv >t.csv");
    for (const std::string& command : commands_reading("t.csv")) {
      CAPTURE(damage, command);
      const Outcome outcome = place.run(command);
      CHECK(outcome.status == 1);
      CHECK_THAT(outcome.err, ContainsSubstring(cause));
    }
  }
}

TEST_CASE("the rule file carries the options that change how cells are read") {
  const Scratch scratch;
  const auto [options, cells] = GENERATE(table<std::string, std::string>({
      {"--decimal ,", "1.500 2.500 3.500 4.500"},
      {"--date-format mdy", "01/04/2024 02/03/2024 03/02/2024 04/01/2024"},
      {"--date-format %d%m%Y", "04012024 03022024 02032024 01042024"},
      {"--case fold", "hid hId had hAd"},
      {"--na 98,99", "98 99 1 100"},
  }));
  CAPTURE(options);
  scratch.output(aq::format("printf 'x,class\\n%s,a\\n%s,a\\n%s,b\\n%s,b\\n' {} >t.csv", cells));
  const std::string rules = scratch.output("aq-induce t.csv " + options + " | tee t.rules");
  const Outcome outcome = scratch.run("lers-classify t.csv <t.rules | cut -d, -f2,4 | xargs");
  CHECK(outcome.out == "predicted,match a,complete a,complete b,complete b,complete\n");
  CHECK(scratch.output("aq export t.rules --recount t.csv") == rules);
  CHECK_THAT(scratch.run("aq report t.csv <t.rules").err,
             ContainsSubstring("counts fit the table"));
}

TEST_CASE("rules made with --case keep take another case for another value") {
  const Scratch scratch;
  scratch.write("t.csv", "x,class\nYes,a\nNo,b\nNo,b\n");
  CHECK(scratch.output("aq-induce t.csv --case keep | lers-classify <(echo x; echo YES) | tail -1 |"
                       "cut -d, -f2,4") == "b,default\n");
}

}  // namespace
}  // namespace aq::test
