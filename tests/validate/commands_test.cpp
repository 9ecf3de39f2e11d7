#include <algorithm>

#include "aq/core/format.hpp"
#include "support/catch.hpp"
#include "support/scratch.hpp"
#include "support/tables.hpp"
#include "validate/running.hpp"

namespace aq {

TEST_CASE("a fold classifies exactly as aq-induce on its training file, piped into lers-classify") {
  const std::string options =
      GENERATE("", "--maxstar 1 --negation always", "--learner lem2",
               "--mode compact --simplicity 0.05", "--mode ensemble",
               "--mode compact --simplicity 0.05 --target $(tail -n 1 table.csv | sed 's/.*,//')");
  INFO(options);
  const Scratch scratch;
  // Values and classes so rare that some training parts lack them.
  test::TableShape shape = {.rows = 90, .values = 15, .classes = 6};
  // There no column tells anything alone, so an ensemble would have no rule to compare.
  if (options == "--mode ensemble") shape = {.rows = 90, .nominal = 0, .numeric = 1, .classes = 6};
  scratch.write("table.csv", test::random_csv(11, shape));
  const std::string validated = scratch.output(aq::format(
      "aq-validate table.csv --folds 4 --write-folds folds --format csv {} | tail -n +2 | "
      "cut -d, -f8,9",
      options));
  CHECK(validated == scratch.output(aq::format(R"(set -e
    for k in 1 2 3 4; do
      awk -v k=$k 'NR == FNR {{ fold[FNR + 1] = $1; next }}
                   FNR == 1 || fold[FNR] != k {{ print > "train.csv" }}
                   FNR == 1 || fold[FNR] == k {{ print > "test.csv" }}' folds table.csv
      aq-induce train.csv {0} | tee rules | lers-classify test.csv > by_rules.csv
      aq predict --train train.csv test.csv {0} | cut -d, -f1-3 |
        cmp - <(cut -d, -f1-3 by_rules.csv)
      awk -F, 'NR > 1 {{ wrong += $2 ~ /^not / ? $2 == "not " $NF : $2 != $NF }}
               END {{ printf "%d,", wrong }}' by_rules.csv
      grep -c ': IF ' rules
    done)",
                                               options)));
}

TEST_CASE("the text says which protocol was chosen, and gives every figure") {
  const Scratch scratch;
  CHECK_THAT(scratch.output("aq-validate flu.csv"),
             ContainsSubstring("leave-one-out (the default"));
  const std::string text = scratch.output("aq-validate iris.csv");
  for (const char* part : {"10-fold cross-validation, stratified", "95% interval",
                           "Majority baseline  0.6667", "Balanced accuracy", "Calibration error",
                           "conditions", "Confusion matrix", "Recall  Precision"}) {
    CHECK_THAT(text, ContainsSubstring(part));
  }
  CHECK_THAT(scratch.output("aq-validate iris.csv --method holdout --no-stratify --repeats 2"),
             ContainsSubstring("holdout of 50 of 150 rows, 2 repeats, not stratified"));
}

TEST_CASE("the formats agree") {
  const Scratch scratch;
  const std::string run = "aq-validate iris.csv vote.csv --repeats 2";
  const std::string printed = scratch.output(run + " --print error-rate");
  CHECK(printed ==
        scratch.output(run + R"( --format csv | awk -F, '{ n[$1] += $7; e[$1] += $8 } END {
    printf "%.6f\n%.6f\n", e["iris.csv"] / n["iris.csv"], e["vote.csv"] / n["vote.csv"] }')"));
  CHECK(printed == from_json(scratch, run, R"(''.join('%.6f\n' % t['error_rate'] for t in j))"));
  CHECK(
      from_json(scratch, "aq-validate vote.csv --repeats 2",
                "len(j['folds']), sum(c['rows'] for c in j['confusion']), "
                "sum(b['rows'] for b in j['calibration']), [c['actual'] for c in j['classes']]") ==
      "20 870 870 [336, 534]");
}

TEST_CASE("threads change no result") {
  const Scratch scratch;
  const std::string run = "aq-validate diabetes.csv --repeats 2 --format json --threads ";
  CHECK(scratch.output(run + "1 | grep -v fit_seconds") ==
        scratch.output(run + "4 | grep -v fit_seconds"));
}

TEST_CASE("written folds read back to the same splits and results") {
  const std::string protocol = GENERATE("--folds 3 --repeats 2", "--holdout 0.2", "--method loo");
  const Scratch scratch;
  // Rows without a decision, one of them the last, still have their line.
  scratch.output("sed '5s/Iris.*//; $s/Iris.*//' iris.csv > gaps.csv");
  const std::string run = "aq-validate gaps.csv --format csv ";
  const std::string drawn =
      scratch.output(run + protocol + " --write-folds folds | cut -d, -f1-10");
  CHECK(drawn == scratch.output(run + "--folds-file folds | cut -d, -f1-10"));
  CHECK(scratch.output("wc -l < folds") == "150\n");
}

TEST_CASE("given folds may start at 0, and have a header and row numbers") {
  const std::string folds =
      GENERATE("fold\r\n0\r\n1\r\n0\r\n1\r\n5\r\n5\r\n-1\r\n", "0\r1\r0\r1\r5\r5\r-1",
               ",0\n0,0\n1,1\n2,0\n3,1\n4,5\n5,5\n6,-1\n",
               "\"\";\"x\"\n\"1\";0\n\"2\";1\n\"3\";0\n\"4\";1\n\"5\";5\n\"6\";5\n\"7\";-1\n");
  const Scratch scratch;
  scratch.write("folds", folds);
  CHECK(scratch.output("aq-validate flu.csv --folds-file folds --format csv | cut -d, -f5-7") ==
        "fold,train_rows,test_rows\n0,5,2\n1,5,2\n5,5,2\n");
}

TEST_CASE("given folds may come from a pipe, as NumPy writes them, and serve several tables") {
  const Scratch scratch;
  const std::string once = scratch.output(
      "aq-validate iris.csv --seed 4 --write-folds folds --learner bayes --print error-rate");
  CHECK(scratch.output(R"(cp iris.csv copy.csv; awk '{ printf "%.18e\n", $1 }' folds |
    aq-validate iris.csv copy.csv --folds-file - --learner bayes --print error-rate)") ==
        once + once);
}

TEST_CASE("a target is scored against the rest, for any learner") {
  const std::string learner = GENERATE("--mode compact", "--learner knn", "--learner bayes",
                                       "--mode compact --decompose per-class --balance");
  CHECK(from_json(Scratch(), "aq-validate iris.csv --target iris-setosa " + learner,
                  "[(c['class'], c['actual']) for c in j['classes']], j['errors'] < 3") ==
        "[('Iris-setosa', 50), ('not Iris-setosa', 100)] True");
}

TEST_CASE("a class with one member is always missed, and breaks nothing") {
  const std::string options =
      GENERATE("", "--learner knn", "--learner bayes --decompose per-class", "--learner centroid",
               "--mode compact --cost lone=5", "--mode compact --target lone");
  INFO(options);
  const Scratch scratch;
  scratch.output("echo 9,9,9,9,lone >> iris.csv");
  CHECK(from_json(scratch, "aq-validate iris.csv " + options,
                  "[c['recall'] for c in j['classes'] if c['class'] == 'lone']") == "[0.0]");
}

TEST_CASE("many classes make a short text") {
  const Scratch scratch;
  scratch.output(
      R"(seq 3000 | awk 'BEGIN { print "x,class" } { print $1 % 1007 ",c" $1 % 1000 }' > t.csv)");
  const std::string text = scratch.output("aq-validate t.csv --learner knn");
  CHECK(std::ranges::count(text, '\n') < 100);
  CHECK_THAT(text, ContainsSubstring("--format json has all 1000"));
}

TEST_CASE("options that would be ignored, and folds that do not fit, are refused") {
  const Scratch scratch;
  for (const char* options :
       {"--neighbours 3", "--learner knn --maxstar 3", "--learner bayes --mode compact",
        "--edit-neighbours 3", "--edit wilson --beta 0.4", "--edit cluster --clusters 3",
        "--algorithm tds", "--learn-weights random", "--learner knn --evaluator q",
        "--method loo --folds 5", "--method loo --repeats 2", "--folds 5 --holdout 0.5",
        "--folds-file f --folds 5", "--print error-rate --format csv",
        "vote.csv --write-folds f"}) {
    check_refused(scratch, aq::format("aq-validate iris.csv {}", options), 2, "applies only");
  }
  check_refused(scratch, "aq-validate flu.csv --folds 8", 2, "7 rows");
  check_refused(scratch, "aq-validate flu.csv --repeats 2", 2, "--method kfold");
  check_refused(scratch, "aq-validate iris.csv --only-fold 11", 2, "(1 to 10)");
  check_refused(scratch, "aq-validate flu.csv --learner knn --target maybe", 2, "'yes', 'no'");
  check_refused(scratch, "head -n 2 flu.csv | aq-validate -", 1, "at least 2 rows");
  const std::string given = " | aq-validate flu.csv --folds-file -";
  check_refused(scratch, "seq 6" + given, 1, "6 rows, but the table has 7");
  check_refused(scratch, R"(printf '1\n2.5\n')" + given, 1, "line 2: '2.5'");
  check_refused(scratch, R"(printf '1 2\n2\n')" + given, 1, "line 2: 1 fold number");
  check_refused(scratch, R"(seq 7 -1 1 | awk '{ print $1, $1 % 2 }')" + given, 1, "out of order");
  check_refused(scratch, "seq 0 7" + given, 1, "no header that is a number");
  check_refused(scratch, "seq 7 | sed s/./1/" + given, 1, "none to train on");
}

TEST_CASE("aq predict matches columns by name, and needs no decision") {
  const Scratch scratch;
  scratch.write("new.csv",
                "name,petalwidth,petallength,sepalwidth,sepallength\n"
                "small,0.2,1.4,3.4,5.0\nlarge,2.3,6.1,3.0,7.5\n");
  const std::string learner =
      GENERATE("aq", "lem2", "knn --edit cluster", "centroid --learn-weights inside-outside",
               "bayes --decompose per-class", "aq --decompose cluster");
  CHECK(scratch.output("aq predict --train iris.csv new.csv --decision class --id name --learner " +
                       learner + " | cut -d, -f1,2") ==
        "name,predicted\nsmall,Iris-setosa\nlarge,Iris-virginica\n");
}

}  // namespace aq
