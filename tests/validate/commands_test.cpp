#include <algorithm>

#include "aq/core/format.hpp"
#include "support/catch.hpp"
#include "support/scratch.hpp"
#include "support/skip.hpp"
#include "support/tables.hpp"

namespace aq {
namespace {

using test::Scratch;

/// The value of a Python expression in `j`, the JSON that `command` writes.
std::string from_json(const Scratch& scratch, std::string_view command,
                      std::string_view expression) {
  return scratch.output(
      aq::format("{} --format json | python3 -c \"import json, sys; j = json.load(sys.stdin); "
                 "print({}, end='')\"",
                 command, expression));
}

void check_refused(const Scratch& scratch, const std::string& command, int status,
                   const std::string& cause) {
  INFO(command);
  const test::Outcome outcome = scratch.run(command);
  CHECK(outcome.status == status);
  CHECK(outcome.out.empty());
  CHECK_THAT(outcome.err, ContainsSubstring(cause));
}

/// A run on `table` with 20 test rows in each of its folds.
std::string results(std::string_view table, std::string_view label,
                    const std::vector<int>& errors) {
  std::string csv =
      "table,label,split,repeat,fold,train_rows,test_rows,errors,rules,conditions,fit_seconds\n";
  for (std::size_t i = 0; i < errors.size(); ++i) {
    csv += aq::format("{},{},s1,1,{},80,20,{},4,9,0.01\n", table, label, i + 1, errors[i]);
  }
  return csv;
}

}  // namespace

TEST_CASE("a fold classifies exactly as aq-induce on its training file, piped into lers-classify") {
  const std::string options =
      GENERATE("", "--maxstar 1 --negation always", "--learner lem2", "--mode compact",
               "--mode ensemble", "--mode compact --target $(tail -n 1 table.csv | sed 's/.*,//')");
  INFO(options);
  const Scratch scratch;
  // Values and classes so rare that some training parts lack them.
  scratch.write("table.csv", test::random_csv(11, {.rows = 90, .values = 15, .classes = 6}));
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

TEST_CASE("aq compare gives SciPy's values, whatever the order of the rows") {
  const Scratch scratch;
  scratch.write("a.csv", results("t", "a", {3, 5, 2, 6, 4}));
  scratch.write("b.csv", results("t", "b", {1, 4, 2, 2, 3}));
  const std::string test =
      "*('%.8f' % x for t in j['tables'][0]['t_tests'] for x in [t['t'], t['p'], *t['interval']])";
  const std::string expected = "1.57271420 0.19089037 -0.06123075 0.22123075";
  CHECK(from_json(scratch, "aq compare a.csv b.csv", test) == expected);
  CHECK(from_json(scratch, "(cat a.csv; tac b.csv) | aq compare -", test) == expected);
  CHECK(from_json(scratch, "tr ,. ';,' <b.csv | aq compare a.csv -", test) == expected);
  CHECK_THAT(scratch.output("aq compare a.csv b.csv"), ContainsSubstring("no clear difference"));
}

TEST_CASE("across tables aq compare ranks the differences, and adjusts for the pairs") {
  const Scratch scratch;
  std::string csv;
  for (int table = 1; table <= 8; ++table) {
    const std::string name = aq::format("t{}", table);
    csv += results(name, "a", {table, 4}) + results(name, "b", {0, 3}) + results(name, "c", {0, 3});
  }
  scratch.write("all.csv", csv);
  const std::string tests =
      "[(t['first'], t['second'], t['losses'], t['p'], t['holm_p']) "
      "for t in j['signed_rank_tests']]";
  CHECK(from_json(scratch, "aq compare all.csv", tests) ==
        "[('a', 'b', 8, 0.0078125, 0.0234375), ('a', 'c', 8, 0.0078125, 0.0234375), "
        "('b', 'c', 0, 1.0, 1.0)]");
  CHECK(from_json(scratch, "aq compare all.csv --baseline b", tests) ==
        "[('a', 'b', 8, 0.0078125, 0.015625), ('c', 'b', 0, 1.0, 1.0)]");
  CHECK_THAT(scratch.output("aq compare all.csv | tail -n 3"), ContainsSubstring("B is better"));
  CHECK(scratch.output("aq compare all.csv --format csv | wc -l") == "28\n");
}

TEST_CASE("aq compare refuses runs that cannot be paired") {
  const Scratch scratch;
  scratch.output("aq-validate iris.csv --format csv -o a.csv");
  for (const char* other :
       {"iris.csv --seed 2", "iris.csv --folds 5", "iris.csv --repeats 2", "iris.csv --only-fold 1",
        "iris.csv --learner knn --target Iris-setosa", "vote.csv", "iris.csv vote.csv"}) {
    check_refused(scratch, aq::format("aq-validate {} --format csv | aq compare a.csv -", other), 1,
                  "splits");
  }
  check_refused(scratch, "cat a.csv a.csv | aq compare -", 1, "fold 1 of repeat 1 twice");
  check_refused(scratch, "aq compare iris.csv", 1, "has no column 'table'");
  check_refused(scratch, "sed '3s/,135,15,/,135,x,/' a.csv | aq compare -", 1, "row 2: test_rows");
  const test::Outcome partial = scratch.run("head -n 9 a.csv | aq compare -");
  CHECK_THAT(partial.err, ContainsSubstring("lacks 2 of its 10 folds"));
  CHECK_THAT(partial.out, ContainsSubstring("only 8 of 10"));
  CHECK(scratch.run("aq-validate $PWD/iris.csv --format csv | aq compare a.csv -").status == 0);
}

TEST_CASE("folds run as jobs of GNU parallel give the figures of one process") {
  const Scratch scratch;
  if (scratch.run("parallel --version | grep GNU").status != 0) {
    return skip("GNU parallel is not installed");
  }
  // The recipe of docs/validation.md.
  CHECK(scratch.output(R"(export PARALLEL_HOME=$PWD
    parallel aq-validate {1} --mode {2} --folds 10 --only-fold {3} --threads 1 --format csv \
      ::: iris.csv vote.csv ::: exact compact ::: {1..10} > folds.csv
    sort -s -t, -k2,2r folds.csv | aq compare -)") ==
        scratch.output(R"(for mode in exact compact; do
      aq-validate iris.csv vote.csv --mode $mode --folds 10 --format csv
    done | aq compare -)"));
}

}  // namespace aq
