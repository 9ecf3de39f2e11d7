// Faults that users have reported in other rule learners. Seeds and exit statuses are in
// manners_test.cpp.

#include "manners/commands.hpp"
#include "support/catch.hpp"
#include "support/tables.hpp"

namespace aq::test {
namespace {

/// The predicted column, for rules learnt from the very table.
std::string predictions(const Scratch& scratch, const std::string& csv) {
  scratch.write("t.csv", csv);
  return scratch.output("aq-induce t.csv | lers-classify t.csv | tail -n +2 | cut -d, -f2");
}

TEST_CASE("commas, spaces, quotes and apostrophes survive the rule file") {
  const Scratch scratch;
  CHECK(predictions(scratch,
                    "\"owner's \"\"size\"\", cm\",IF\n\"a, b\",it's\n\"say \"\"x\"\"\",two words\n"
                    "it's # {AND},THEN\n") == "it's\ntwo words\nTHEN\n");
}

TEST_CASE("a printed threshold splits the rows as the learnt one did") {
  const Scratch scratch;
  CHECK(predictions(scratch,
                    "x,class\n0.3,a\n0.30000000000000004,b\n1e-300,c\n123456789.12345,a\n"
                    "123456789.12346,b\n") == "a\nb\nc\na\nb\n");
}

TEST_CASE("classes come back as typed, not as indices") {
  const Scratch scratch;
  CHECK(predictions(scratch, "x,class\np,7\nq,2\nr,01\ns,1\n") == "7\n2\n01\n1\n");
}

TEST_CASE("the order of the columns does not change predictions") {
  const Workplace place;
  place.output("awk -F, -v OFS=, '{ print $5, $4, $2, $3, $1 }' iris.csv >turned.csv");
  for (const std::string command :
       {"lers-classify --rules iris.rules", "aq predict --learner knn --train iris.csv"}) {
    CHECK(place.output(command + " turned.csv") == place.output(command + " iris.csv"));
  }
}

TEST_CASE("exported rules treat missing values as the classifier does") {
  const Scratch scratch;
  scratch.write("t.csv", random_csv(1, {.rows = 80, .nominal = 2, .numeric = 1, .missing = 0.3}));
  const std::string by_sql = scratch.output(R"(aq-induce t.csv -o t.rules
    aq export t.rules --to sql --dialect sqlite --table t -o t.sql
    sqlite3 -csv :memory: '.import t.csv raw' "CREATE TABLE t AS SELECT rowid AS n,
      nullif(n1, '?') AS n1, nullif(n2, '?') AS n2, CAST(nullif(x1, '?') AS REAL) AS x1 FROM raw" \
      '.read t.sql' | sort -n | cut -d, -f1,5)");
  CHECK(by_sql ==
        scratch.output("lers-classify t.csv --rules t.rules | tail -n +2 | cut -d, -f1,2"));
}

TEST_CASE("the rule file carries the century of its dates, and its pool of rare values") {
  const Scratch scratch;
  const std::string predicted =
      "aq-induce t.csv | lers-classify new.csv | tail -n +2 | cut -d, -f2";
  scratch.write("t.csv", "born,class\n1940-03-05,old\n1950-03-05,old\n1980-03-05,young\n");
  scratch.write("new.csv", "born\n03/18/49\n03/18/85\n");
  CHECK(scratch.output(predicted) == "old\nyoung\n");

  std::string csv = "remark,x,class\n";
  for (int row = 0; row < 30; ++row) csv += aq::format("fine,1,p\nfine,1,p\nask Ann {},1,q\n", row);
  scratch.write("t.csv", csv);
  scratch.write("new.csv", "remark,x\nask Bo,1\nfine,1\n");
  CHECK(scratch.output(predicted) == "q\np\n");
  CHECK_THAT(scratch.output("aq-induce t.csv"), !ContainsSubstring("Ann"));
}

TEST_CASE("a hand-written rule on an unknown column is an error that names it") {
  const Workplace place;
  const Outcome outcome = place.run(
      "sed '/^OTHERWISE/i R99: IF stem > 1 THEN class = Iris-setosa  [1 of 1]' iris.rules |"
      "lers-classify iris.csv");
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.err, ContainsSubstring("stem"));
}

TEST_CASE("no phase exceeds the cap on a rule's length") {
  const Scratch scratch;
  for (const std::string mode : {"compact", "ensemble"}) {
    const std::string rules = "aq-induce vote.csv --max-conditions 2 --mode " + mode;
    CHECK(scratch.run(rules + " | grep -c ' AND '").status == 0);
    CHECK(scratch.run(rules + " | grep -c ' AND .* AND '").out == "0\n");
  }
}

TEST_CASE("contradictory rows are counted in a note") {
  const Scratch scratch;
  scratch.write("t.csv", "x,class\np,a\np,b\np,a\nq,b\n");
  const Outcome outcome = scratch.run("aq-induce t.csv");
  CHECK(outcome.status == 0);
  CHECK_THAT(outcome.err, ContainsSubstring("3 ") && ContainsSubstring("--conflicts"));
}

}  // namespace
}  // namespace aq::test
