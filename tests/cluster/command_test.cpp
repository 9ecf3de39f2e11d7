#include <algorithm>
#include <string>

#include "support/catch.hpp"
#include "support/scratch.hpp"
#include "support/tables.hpp"

namespace aq::test {

/// Row 3 has no decision.
constexpr const char* two_groups =
    "x,class\n0,=a\n1,=a\n50,\n2,=a\n10,\"b,c\"\n11,\"b,c\"\n13,\"b,c\"\n";

TEST_CASE("aq cluster prints a summary, CSV and JSON") {
  const Scratch scratch;
  scratch.write("t.csv", two_groups);
  CHECK(scratch.output("aq cluster t.csv --algorithm tds") ==
        "tds: 2 clusters of 6 rows in 2 classes\n"
        "q         0.0000  (impurity + beta 0.1 x penalty 0.0000)\n"
        "impurity  0.0000  (0 rows outside the majority classes)\n"
        "\n"
        "cluster  size  purity  representative  classes\n"
        "      1     3   1.000           row 2  =a (3)\n"
        "      2     3   1.000           row 6  b,c (3)\n");
  CHECK(scratch.output("aq cluster - --algorithm tds --format csv < t.csv") ==
        "row,cluster,representative,majority\n1,1,2,'=a\n2,1,2,'=a\n4,1,2,'=a\n"
        "5,2,6,\"b,c\"\n6,2,6,\"b,c\"\n7,2,6,\"b,c\"\n");
  CHECK(scratch.output(R"(aq cluster iris.csv --format json | python3 -c '
import json, math, sys
r = json.load(sys.stdin)
minority = sum(c["size"] - c["classes"][c["majority"]] for c in r["clusters"])
q = minority / 150 + 0.1 * math.sqrt((len(r["clusters"]) - 3) / 150)
print(math.isclose(r["q"], q), r["impurity"] == minority / 150, q < 0.02)')") ==
        "True True True\n");
}

TEST_CASE("aq cluster --describe gives every cluster a rule") {
  const Scratch scratch;
  const std::string text =
      scratch.output("aq cluster iris.csv --algorithm spam --clusters 5 --describe");
  for (const char number : {'1', '2', '3', '4', '5'}) {
    CHECK_THAT(text, ContainsSubstring(std::string(" THEN cluster = ") + number + "  ["));
  }
  CHECK_THAT(text, ContainsSubstring("[50 of 50]"));
  CHECK_THAT(scratch.output("aq cluster iris.csv --describe --format json"),
             ContainsSubstring("\"conditions\": \""));
}

TEST_CASE("aq cluster gives the same bytes with any number of threads") {
  const Scratch scratch;
  scratch.write("t.csv", random_csv(1, {.rows = 1500, .numbers = 500}));
  for (const std::string search :
       {"sridhcr --restarts 3", "sridhcr --restarts 1 --candidates 1400", "spam --clusters 6",
        "tds", "scec --population 40 --generations 10", "ahsc", "pam --clusters 5", "kmeans"}) {
    const std::string command = "aq cluster t.csv --format csv --algorithm " + search;
    CAPTURE(command);
    const std::string one = scratch.output(command + " --threads 1");
    CHECK(std::ranges::count(one, '\n') == 1501);
    CHECK((one == scratch.output(command + " --threads 4")));
  }
}

TEST_CASE("threads that share one SRIDHCR restart on a large table give the same bytes") {
  const Scratch scratch;
  scratch.write("t.csv", random_csv(1, {.rows = 5200, .numbers = 500}));
  const std::string command = "aq cluster t.csv --format csv --restarts 1 --candidates 300";
  const std::string one = scratch.output(command + " --threads 1");
  CHECK(std::ranges::count(one, '\n') == 5201);
  CHECK((one == scratch.output(command + " --threads 4")));
}

TEST_CASE("aq cluster refuses options that its search would ignore") {
  const Scratch scratch;
  for (const std::string options :
       {"--clusters 3", "--algorithm spam", "--algorithm tds --restarts 3", "--population 9",
        "--beta 0", "--beta 2.5", "--describe --format csv", "--algorithm pam --clusters 0",
        "--algorithm scec --population 100000000"}) {
    CAPTURE(options);
    const Outcome outcome = scratch.run("aq cluster iris.csv " + options);
    CHECK(outcome.status == 2);
    CHECK(outcome.out.empty());
  }
  CHECK_THAT(scratch.run("aq cluster flu.csv --algorithm spam --clusters 20").err,
             ContainsSubstring("made 7 clusters, not 20"));
}

}  // namespace aq::test
