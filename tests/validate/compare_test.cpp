#include "aq/validate/significance.hpp"
#include "support/skip.hpp"
#include "validate/running.hpp"

namespace aq {
namespace {

/// A run on `table` with 20 test rows in each of its folds, in the fewest columns that are read.
std::string results(std::string_view table, std::string_view label,
                    const std::vector<int>& errors) {
  std::string csv =
      "table,label,split,repeat,fold,train_rows,test_rows,errors,rules,conditions,fit_seconds\n";
  for (std::size_t i = 0; i < errors.size(); ++i) {
    csv += aq::format("{},{},s1,1,{},80,20,{},4,9,0.01\n", table, label, i + 1, errors[i]);
  }
  return csv;
}

/// On each of `tables` tables, `best` has fewer errors than `fair`, and that fewer than `poor`.
std::string study(int tables) {
  std::string csv;
  for (int table = 1; table <= tables; ++table) {
    const std::string name = aq::format("t{}", table);
    csv += results(name, "best", {0, 2}) + results(name, "fair", {table, 3}) +
           results(name, "poor", {2 * table, 4});
  }
  return csv;
}

}  // namespace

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
  CHECK_THAT(scratch.output("aq compare all.csv | tail -n 3"), ContainsSubstring("b is better"));
  CHECK(scratch.output("aq compare all.csv --format csv | wc -l") == "29\n");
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
    return test::skip("GNU parallel is not installed");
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

TEST_CASE("Friedman's test gives SciPy's values") {
  const auto test = [](const std::vector<std::vector<double>>& tables) {
    std::vector<std::vector<double>> ranks;
    ranks.reserve(tables.size());
    for (const std::vector<double>& table : tables) ranks.push_back(average_ranks(table));
    return friedman_test(ranks);
  };
  const FriedmanTest three = test({{1, 2, 3}, {1, 3, 3}, {2, 1, 3}, {1, 2, 4}, {5, 5, 5}});
  CHECK(three.chi_squared == Approx(5.73333333333333));
  CHECK(three.p == Approx(0.05688823834610162));
  CHECK(three.least_tables == 3);
  const FriedmanTest four = test({{1, 2, 3, 4}, {2, 1, 4, 3}, {1, 1, 2, 3}});
  CHECK(four.chi_squared == Approx(7.551724137931039));
  CHECK(four.p == Approx(0.05624422631045678));
  CHECK(test({{1, 1}, {2, 2}}).p == 1);
}

TEST_CASE("a study's results are set out by tables and runs, in every format") {
  const Scratch scratch;
  scratch.write("study.csv", study(3));
  const std::string command = "aq compare study.csv --summary --format ";
  CHECK_THAT(
      scratch.output(command + "text"),
      ContainsSubstring("t1            0.0500 ± 0.0707  0.1000 ± 0.0707  0.1500 ± 0.0707\n"));
  const std::string markdown = scratch.output(command + "markdown");
  CHECK_THAT(markdown, ContainsSubstring("| Table | best | fair | poor |\n|:---|---:|---:|---:|\n"
                                         "| t1 | **0.0500 ± 0.0707** | 0.1000 ± 0.0707 |"));
  CHECK_THAT(markdown, ContainsSubstring("| Average rank | 1.00 | 2.00 | 3.00 |"));
  CHECK_THAT(markdown, ContainsSubstring("chi-squared 6.000, 2 degrees of freedom, p 0.0498"));
  CHECK_THAT(scratch.output(command + "latex"),
             ContainsSubstring("t1 & \\textbf{0.0500 $\\pm$ 0.0707} & 0.1000"));
  CHECK(scratch.output(command + "csv | cut -d, -f1,2,4,6 | sed -n '1,2p;6p'") ==
        "table,best,fair,poor\nt1,0.05,0.1,0.15\naverage rank,1,2,3\n");
}

TEST_CASE("a label is never taken for markup") {
  const Scratch scratch;
  scratch.write("run.csv", results("[t_1]", "a|b --x 5% \\y <i>", {1, 2}));
  CHECK_THAT(scratch.output("aq compare run.csv --format markdown"),
             ContainsSubstring(R"(| Table | a\|b --x 5% \\y \<i\> |)"));
  const std::string latex = scratch.output("aq compare run.csv --format latex");
  CHECK_THAT(latex, ContainsSubstring(R"(a\textbar{}b -{}-x 5\% \textbackslash{}y)"));
  CHECK_THAT(latex, ContainsSubstring(R"({[}t\_1] &)"));
}

TEST_CASE("a test that cannot reject with so few tables says so") {
  const Scratch scratch;
  const auto verdicts = [&](int tables, std::string_view options = "") {
    scratch.write("study.csv", study(tables));
    return scratch.output(aq::format("aq compare study.csv {} | tail -n 2", options));
  };
  CHECK_THAT(verdicts(6), ContainsSubstring("cannot reject with under 7"));
  CHECK_THAT(verdicts(7), ContainsSubstring("best is better"));
  CHECK_THAT(verdicts(2, "--summary"), ContainsSubstring("cannot reject with under 3"));
  CHECK(least_differences(1) == 6);
}

TEST_CASE("any figure can be compared, each in its own direction") {
  const Scratch scratch;
  scratch.output(R"(run="aq-validate diabetes.csv --learner bayes --format csv --label"
    $run all > runs.csv; $run weak --ignore plas,mass,age,preg,insu >> runs.csv)");
  for (const char* metric : {"auc", "average-precision", "brier", "balanced-accuracy"}) {
    CHECK_THAT(scratch.output(aq::format("aq compare runs.csv --metric {} | tail -n 1", metric)),
               ContainsSubstring("all is better"));
  }
  CHECK(from_json(scratch, "aq compare runs.csv --metric log-loss",
                  "'%.6f\\n' % j['runs'][0]['mean']") ==
        scratch.output("aq-validate diabetes.csv --learner bayes --print log-loss"));
  check_refused(scratch, "cut -d, -f1-13 runs.csv | aq compare - --metric auc", 1, "has auc");
  CHECK(scratch.output("cut -d, -f1-13 runs.csv | aq compare -") ==
        scratch.output("aq compare runs.csv"));
}

}  // namespace aq
