#include <algorithm>

#include "aq/core/format.hpp"
#include "rules/flu_rules.hpp"
#include "support/catch.hpp"
#include "support/scratch.hpp"

namespace aq::test {
namespace {

struct FluFolder : Scratch {
  FluFolder() {
    write("flu.txt", flu_rules);
    write("new.csv",
          "Weakness,who,Headache,Temperature\n"
          "no,\"Smith, J\",yes,high\n"
          "yes,007,no,very_high\n"
          "no,=1+1,?,high\n"
          "?,nobody,?,?\n");
  }

  /// The predictions without their confidence, which follows the learners' tuning.
  std::string classify(const std::string& arguments) const {
    return output("lers-classify " + arguments + " | sed -E 's/,0\\.[0-9]{3},/,P,/'");
  }
};

TEST_CASE_METHOD(FluFolder, "predictions name the class, the kind of match and the rules") {
  CHECK(classify("new.csv < flu.txt") ==
        "row,predicted,confidence,match,rules\n"
        "1,yes,P,complete,R1\n"
        "2,yes,P,complete,R2 R3\n"
        "3,yes,P,partial,R2\n"
        "4,yes,P,default,\n");
  CHECK_THAT(classify("new.csv --rules flu.txt --id who"),
             ContainsSubstring(
                 "who,predicted,confidence,match,rules\n\"Smith, J\",yes,P,complete,R1\n007,") &&
                 ContainsSubstring("\n'=1+1,yes"));
  CHECK(classify("- --rules flu.txt --append < new.csv")
            .starts_with("Weakness,who,Headache,Temperature,predicted,confidence,match,rules\n"
                         "no,\"Smith, J\",yes,high,yes,P,complete,R1\n"));
  CHECK_THAT(output("lers-classify new.csv --rules flu.txt --append | lers-classify - --rules "
                    "flu.txt --append"),
             ContainsSubstring(",rules,predicted_2,confidence_2,"));
}

TEST_CASE_METHOD(FluFolder, "a table with the decision is scored") {
  write("known.csv",
        "Flu,Headache,Weakness,Temperature\nYES,yes,no,high\nyes,no,no,high\n?,no,no,high\ncold,"
        "yes,no,high\n");
  CHECK(classify("known.csv --rules flu.txt") ==
        "row,predicted,confidence,match,rules,actual\n"
        "1,yes,P,complete,R1,yes\n"
        "2,no,P,complete,R4,yes\n"
        "3,no,P,complete,R4,\n"
        "4,yes,P,complete,R1,cold\n");
  CHECK_THAT(run("lers-classify known.csv --rules flu.txt").err,
             ContainsSubstring("error rate 0.5000 (1 of 2 rows)") &&
                 ContainsSubstring("1 row has a class that was not learnt"));
  CHECK(run("lers-classify flu.csv --rules flu.txt -q").err.empty());

  write("one.txt",
        "decision Flu: yes, \"not yes\"\nattribute Headache: yes, no\n"
        "IF Headache = yes THEN Flu = yes [3 of 3]\nOTHERWISE Flu = \"not yes\"\n");
  CHECK_THAT(run("lers-classify flu.csv --rules one.txt").err, ContainsSubstring("(1 of 7 rows)"));
  CHECK_THAT(output("aq export one.txt --recount flu.csv"),
             ContainsSubstring("yes (4), \"not yes\" (3)"));
}

TEST_CASE_METHOD(FluFolder, "each switch of LERS's checker changes the vote") {
  write("r.txt", R"(decision d: w (9), x (1), y (1), z (1)
attribute a: 0, 1
attribute b: 0, 1
attribute c: 0, 1
IF a = 1 AND b = 1 THEN d = w [4 of 8]
IF a = 1 AND c = 1 THEN d = w [4 of 8]
IF a = 1 THEN d = x [9 of 18]
IF a = 1 AND b = 1 AND c = 1 THEN d = y [5 of 10]
IF b = 1 AND c = 1 THEN d = z [2 of 2]
IF a = 0 AND b = 0 THEN d = z [2 of 2]
IF a = 0 AND c = 1 THEN d = y [1 of 1]
OTHERWISE d = x
)");
  write("t.csv", "a,b,c\n1,1,1\n?,0,1\n");
  const auto classes = [&](const std::string& options) {
    return output("lers-classify t.csv --rules r.txt " + options +
                  " | tail -n +2 | cut -d, -f2 | tr -d '\n'");
  };
  CHECK(classes("") == "wy");
  CHECK(classes("--no-specificity") == "xy");
  CHECK(classes("--no-support") == "yy");
  CHECK(classes("--conditional-probability") == "wz");
  CHECK(classes("--no-specificity --no-support") == "xw");
  CHECK(classes("--no-specificity --no-support --no-matching-factor") == "xy");
  CHECK(classes("--voting precision") == "wx");
  CHECK(run("lers-classify t.csv --rules r.txt --voting first --no-support").status == 2);
}

TEST_CASE_METHOD(FluFolder, "the option --explain shows the values, the rules and the arithmetic") {
  const std::string tie = output("lers-classify new.csv --rules flu.txt --explain 2");
  for (const char* part :
       {"very_high", "R3: IF Temperature != high AND Headache = no",
        "strength 2 x specificity 2 = 4", "Support for Flu = no: 4", "Flu = yes wins a tie"}) {
    CHECK_THAT(tie, ContainsSubstring(part));
  }
  const std::string partial = output("lers-classify new.csv --rules flu.txt --explain 3");
  for (const char* part : {"(missing)", "fails: Weakness = yes",
                           "matching factor 1/2 x strength 2 x specificity 2 = 2"}) {
    CHECK_THAT(partial, ContainsSubstring(part));
  }
  CHECK_THAT(output("lers-classify flu.csv --rules flu.txt --explain 1 --voting aq"),
             ContainsSubstring("0.428571, 0.285714 combined by a + b - ab = 0.591837"));
  CHECK_THAT(output("sed 's/voting lers/voting odds\\nbase no=1.5\\ncost yes=2/' flu.txt | "
                    "lers-classify flu.csv --explain 2"),
             ContainsSubstring("Flu = no starts at 0.818") &&
                 ContainsSubstring("odds x 0.25, which makes it 0.528") &&
                 ContainsSubstring("predicted above 0.667"));
  CHECK_THAT(output("lers-classify new.csv --rules flu.txt --explain 4"),
             ContainsSubstring("OTHERWISE Flu = yes"));
  CHECK(run("lers-classify new.csv --rules flu.txt --explain 5").status == 2);
}

TEST_CASE_METHOD(FluFolder, "LERS rules classify LERS data, with its missing values and symbols") {
  write("r.rul", "1, 5, 5\n(x,1..2) -> (d,low)\n2, 2, 2\n(x,2..3) & (k,not u) -> (d,high)\n");
  write("t.d",
        "< a a d >\n[ x k d ]\n1 u low\n2..3 v high\n1..2 v low\n? v high\n2.5 * high\n"
        "3 u low\n? ? low\n- u high\n");
  CHECK(output("lers-classify t.d --rules r.rul | cut -d, -f2,4 | tail -n +2 | tr '\n' ' '") ==
        "low,complete high,complete low,complete high,partial high,complete high,partial "
        "low,default low,complete ");
  const std::string summary = output("lers-classify t.d --rules r.rul --summary | tr -s ' '");
  for (const char* part : {"\nlow 4 2 0 0 1 1\n", "\nhigh 4 2 1 1 0 0\n", "\nall 8 4 1 1 1 1\n",
                           "Wrong or unclassified: error rate 0.3750"}) {
    CHECK_THAT(summary, ContainsSubstring(part));
  }
  CHECK(output("aq export r.rul | lers-classify t.d") == output("lers-classify t.d --rules r.rul"));
}

TEST_CASE_METHOD(FluFolder, "our rules and LERS rules vote together") {
  write(
      "lem2.rul",
      "1,3,3 (Headache,yes) -> (Flu,yes)\n2,1,1 (Temperature,high) & (Weakness,yes) -> (Flu,yes)\n"
      "2,2,2 (Temperature,normal) & (Headache,no) -> (Flu,no)\n"
      "2,2,2 (Headache,no) & (Weakness,no) -> (Flu,no)\n");
  CHECK_THAT(classify("flu.csv --rules flu.txt --rules lem2.rul"),
             ContainsSubstring("\n5,yes,P,complete,1:R2 2:R2,yes\n"));
  // LERS's rules never name very_high, which is no reason to think it unseen.
  CHECK(run("lers-classify flu.csv --rules lem2.rul -q").err.empty());
  write("other.rul", "1,3,3 (Headache,yes) -> (Cold,yes)\n");
  CHECK_THAT(run("lers-classify flu.csv --rules flu.txt --rules other.rul").err,
             ContainsSubstring("cannot vote together"));
}

TEST_CASE_METHOD(FluFolder, "a deleted rule frees its columns, and --recount follows an edit") {
  CHECK(run("cut -d, -f1,2 flu.csv | lers-classify - --rules flu.txt").status == 1);
  CHECK(run("grep -v '^R[24]' flu.txt > less.txt; cut -d, -f1,2 flu.csv | lers-classify - --rules "
            "less.txt")
            .status == 0);
  CHECK_THAT(output("sed 's/ AND Weakness = yes//' flu.txt | aq export --recount flu.csv"),
             ContainsSubstring("R2: IF Temperature != normal THEN Flu = yes  [3 of 4]"));
}

TEST_CASE_METHOD(FluFolder, "a recount counts weighted rows as training does") {
  const std::string rules =
      output(R"(awk '{ print (NR == 1 ? "w" : NR % 4) "," $0 }' iris.csv > w.csv
                aq-induce w.csv --mode compact --row-weights w | tee w.txt)");
  CHECK_THAT(rules, ContainsSubstring("Iris-setosa (38)"));
  CHECK(output("aq export w.txt --recount w.csv --row-weights w") == rules);
  CHECK_THAT(output("aq export w.txt --recount w.csv"), ContainsSubstring("Iris-setosa (50)"));
  for (const std::string weight : {"-1", "", "yes", "inf"}) {
    const Outcome outcome =
        run("sed '3s/^3/" + weight + "/' w.csv | aq export w.txt --recount - --row-weights w");
    CHECK(outcome.status == 1);
    CHECK_THAT(outcome.err, ContainsSubstring("line 3, column 'w'"));
  }
  CHECK(run("aq export w.txt --recount w.csv --row-weights absent").status == 2);
  CHECK(run("aq export w.txt --row-weights w").status == 2);
}

TEST_CASE_METHOD(FluFolder, "failures score no row, keep the output file and set the status") {
  write("out.csv", "old");
  for (const char* script :
       {"head -n 9 flu.txt | lers-classify new.csv", "lers-classify new.csv",
        "lers-classify flu.txt --rules new.csv", "lers-classify iris.csv --rules flu.txt",
        "lers-classify new.csv --rules absent.txt",
        "aq export flu.txt --recount flu.csv --decision Temperature",
        "lers-classify new.csv --rules flu.txt --summary"}) {
    CAPTURE(script);
    const Outcome outcome = run(script);
    CHECK(outcome.status == 1);
    CHECK(outcome.out.empty());
    CHECK(run(std::string(script) + " -o out.csv").status == 1);
    CHECK(read("out.csv") == "old");
  }
  for (const char* script : {"lers-classify -", "lers-classify new.csv --rules flu.txt --id absent",
                             "lers-classify flu.csv --rules flu.txt --summary --append",
                             "aq export flu.txt --to json --dialect spark"}) {
    CAPTURE(script);
    CHECK(run(script).status == 2);
  }
  const Outcome endless = run("yes '# more' | lers-classify new.csv; exit ${PIPESTATUS[1]}");
  CHECK(endless.status == 1);
  CHECK_THAT(endless.err, ContainsSubstring("256"));
}

}  // namespace
}  // namespace aq::test
