#include <algorithm>

#include "support/catch.hpp"
#include "support/scratch.hpp"

namespace aq::test {
namespace {

struct CardFolder : Scratch {
  CardFolder() {
    write("card.txt", R"(# aq-rules 2
decision status: paid (900), late (100)
attribute rate: number
attribute age: number
attribute home: rent, own
usual rate 0 to 20
voting odds
point-worth 0.5
base late = -2

R1: IF rate > 12 THEN status = late  [60 of 200] weight 3
R2: IF age > 50 THEN status = late  [10 of 300] weight -1
R3: IF home = rent THEN status = late  [70 of 400] weight 2
OTHERWISE status = paid
)");
    write("new.csv", "who,rate,age,home\nann,15,30,rent\nbob,8,60,rent\n007,12,50,own\n");
  }
};

TEST_CASE_METHOD(CardFolder, "a scorecard's points are its model, and reasons are ranked") {
  CHECK(output("lers-classify new.csv --rules card.txt --probabilities --reasons 2") ==
        "row,predicted,confidence,match,rules,p_paid,p_late,reason_1,reason_2\n"
        "1,late,0.622,complete,R1 R3,0.377541,0.622459,R1: rate > 12,R3: home = rent\n"
        "2,paid,0.818,complete,R2 R3,0.817574,0.182426,R2: age > 50,\n"
        "3,paid,0.881,default,,0.880797,0.119203,,\n");
  CHECK_THAT(output("aq export card.txt | tr -s ' '"),
             ContainsSubstring("weight -1 # -1 point; 3.3% of its rows are late\n") &&
                 ContainsSubstring("\n# 1 18.2% paid\n") &&
                 ContainsSubstring("\n# 5 62.2% late\n"));
  CHECK_THAT(output("sed 's/^base.*/&\\nthreshold 0.15/' card.txt | aq export | tr -s ' '"),
             ContainsSubstring("\n# 0 11.9% paid\n# 1 18.2% late\n"));
}

TEST_CASE_METHOD(CardFolder, "with two classes a rule reads as a change of risk") {
  CHECK_THAT(output("grep -v point-worth card.txt | aq export"),
             ContainsSubstring("The risk of status = late starts at 11.9%") &&
                 ContainsSubstring("# raises the risk: odds x 7.39; 17.5% of its rows are late") &&
                 ContainsSubstring("# lowers the risk: odds x 0.368"));
  CHECK_THAT(output("aq export card.txt --voting lers"),
             ContainsSubstring("IF age > 50 THEN status = paid  [290 of 300]"));
}

TEST_CASE_METHOD(CardFolder, "the option --explain finds an ID, and the smallest change") {
  const std::string explain = "lers-classify new.csv --rules card.txt --explain ";
  CHECK_THAT(output(explain + "ann --id who"),
             ContainsSubstring("Row 1, who = ann") && ContainsSubstring("Total points: 5") &&
                 ContainsSubstring("Probabilities: late 0.622, paid 0.378") &&
                 ContainsSubstring("  rate from 15 to 12\n  gives status = paid"));
  CHECK_THAT(output(explain + "007 --id who"),
             ContainsSubstring("  rate from 12 to 13\n  home from own to rent\n"));
  CHECK(run(explain + "7 --id who").status == 2);
  CHECK_THAT(run(explain + "ann").err, ContainsSubstring("--id"));
}

TEST_CASE_METHOD(CardFolder, "the exports carry each rule's figures") {
  CHECK_THAT(output("aq export card.txt --to csv"),
             ContainsSubstring("\nR2,age > 50,late,10,300,0.0333333,") &&
                 ContainsSubstring(",1,-1,0.606531,,\n"));
  CHECK_THAT(output("aq export card.txt --to json | tr -d ' \n'"),
             ContainsSubstring(R"("positive":"late","threshold":null,"point_worth":0.5)") &&
                 ContainsSubstring(R"("usual":{"range":[0.0,20.0],"missing":0.0})"));
}

TEST_CASE_METHOD(CardFolder, "fractions within the usual range are one warning") {
  const Outcome outcome =
      run("(echo rate,age,home; seq -f '0.%g,40,own' 10000) | lers-classify - --rules card.txt");
  CHECK(outcome.status == 0);
  CHECK_THAT(outcome.err, ContainsSubstring("column 'rate' is unlike the training rows"));
  CHECK(std::ranges::count(outcome.err, '\n') == 1);
}

TEST_CASE_METHOD(Scratch, "a summary warns of a column in other units") {
  const Outcome outcome =
      run("(echo x,y; seq -f %g,low 500; seq -f %g,high 501 1000) | aq-induce - -o rules.txt; "
          "(echo x,y; seq -f %g000,low 500) | lers-classify - --rules rules.txt --summary");
  CHECK(outcome.status == 0);
  CHECK_THAT(outcome.err, ContainsSubstring("column 'x' is unlike the training rows"));
}

TEST_CASE_METHOD(Scratch, "printed probabilities sum to 1 for every learner") {
  for (const std::string learner : {"aq", "knn", "centroid", "bayes"}) {
    CHECK(output("aq predict --train iris.csv iris.csv --probabilities --learner " + learner +
                 " | tail -n +2 | awk -F, '{ printf \"%.7f\\n\", $5 + $6 + $7 }' | sort -u") ==
          "1.0000000\n");
  }
}

TEST_CASE_METHOD(Scratch, "a class named like the rest is not the rest without a target") {
  write("train.csv", "x,y\n1,spam\n2,spam\n8,not spam\n9,not spam\n");
  write("new.csv", "x,y\n8,phishing\n9,phishing\n");
  CHECK_THAT(run("aq-induce train.csv | lers-classify new.csv").err,
             ContainsSubstring("no errors are counted") && !ContainsSubstring("error rate"));
  CHECK_THAT(run("aq-induce train.csv --target spam | lers-classify new.csv").err,
             ContainsSubstring("error rate 0.0000 (0 of 2 rows)"));
}

}  // namespace
}  // namespace aq::test
