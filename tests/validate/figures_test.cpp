// Figures of probabilities, row weights, and the threshold for a recall.

#include <array>

#include "aq/validate/validation.hpp"
#include "support/tables.hpp"
#include "validate/running.hpp"

namespace aq {
namespace {

void check_figures(const Scorecard& scores, const std::array<double, 4>& expected) {
  CHECK(scores.figure(Figure::auc).value() == Approx(expected[0]).epsilon(1e-10));
  CHECK(scores.figure(Figure::average_precision).value() == Approx(expected[1]).epsilon(1e-10));
  CHECK(scores.figure(Figure::log_loss).value() == Approx(expected[2]).epsilon(1e-10));
  CHECK(scores.figure(Figure::brier).value() == Approx(expected[3]).epsilon(1e-10));
}

}  // namespace

TEST_CASE("figures of two classes are scikit-learn's, with ties and weights, however pooled") {
  std::vector<Scorecard> parts(GENERATE(1, 7), Scorecard(2, 1));
  for (std::size_t i = 0; i < 3000; ++i) {
    const Code actual = i * 7 % 11 < 3 ? 1 : 0;
    const double p = static_cast<double>(i * 13 % 17 + std::size_t{3} * actual) / 20;
    parts[i % parts.size()].add(actual, {}, std::array{1 - p, p},
                                1 + static_cast<double>(i % 3) / 2);
  }
  Scorecard pooled(2, 1);
  for (const Scorecard& part : parts) pooled.merge(part);
  pooled.settle();
  check_figures(pooled,
                {0.660144013169052, 0.48579370772846353, 0.6417979041302205, 0.2317986111111111});
}

TEST_CASE("figures of three classes are scikit-learn's") {
  Scorecard scores(3);
  for (Code i = 0; i < 3000; ++i) {
    const Code actual = i % 7 % 3;
    std::array<double, 3> p{};
    for (Code c = 0; c < 3; ++c) p[c] = 1 + i * (c + 2) % 5 + (c == actual ? 1 : 0);
    const double total = p[0] + p[1] + p[2];
    for (double& share : p) share /= total;
    scores.add(actual, {}, p);
  }
  scores.settle();
  // Its Brier score is the sum over the classes; this is a third of that.
  check_figures(scores,
                {0.8334246332943652, 0.7908541384953319, 0.9114015232465772, 0.17958053524003406});
}

TEST_CASE("the table by threshold flags whole ties, and the curve is bounded") {
  ClassRanking few;
  few.add(0.9, true, 3);
  few.add(0.9, false, 1);
  few.add(0.4, true, 2);
  few.add(0.1, false, 14);
  few.settle();
  const std::vector<OperatingPoint> table = few.short_table();
  REQUIRE(table.size() == 3);
  CHECK(table[0].threshold == 0.9);
  CHECK(table[0].flagged == Approx(0.2));
  CHECK(table[0].recall == Approx(0.6));
  CHECK(table[0].precision == Approx(0.75));
  CHECK(table[0].lift == Approx(3));

  ClassRanking many;
  Random random(1);
  for (int i = 0; i < 20'000; ++i) {
    const double p = random.unit();
    many.add(p, random.unit() < p * p * p);
  }
  many.settle();
  CHECK(many.curve().size() <= 602);
  CHECK(many.curve().back().flagged == 1);
  CHECK(many.short_table().size() == 8);
}

TEST_CASE("the written predictions give back the figures") {
  const std::string options =
      GENERATE("--mode compact --repeats 2", "--learner bayes --method loo",
               "--learner knn --decompose per-class --folds 3", "--holdout 0.3");
  INFO(options);
  const Scratch scratch;
  scratch.write("brier.py", R"(import csv
rows = list(csv.DictReader(open('tested.csv')))
classes = [line.strip().split(',')[-1] for line in open('vote.csv')]
assert list(rows[0])[:6] == 'table repeat fold row actual predicted'.split()
assert all(row['actual'] == classes[int(row['row'])] for row in rows)
assert all(abs(float(row['p_democrat']) + float(row['p_republican']) - 1) < 1e-9 for row in rows)
print('%.6f' % (sum((1 - float(row['p_' + row['actual']])) ** 2 for row in rows) / len(rows))))");
  const std::string brier =
      scratch.output("aq-validate vote.csv --print brier --predictions tested.csv " + options);
  CHECK(brier == scratch.output("python3 brier.py"));
}

TEST_CASE("after decomposition the probabilities are the classes'") {
  const Table table = test::sample_table("diabetes");
  const RowList rows = table.all_rows();
  const Pipeline pipeline{.decomposition = DecomposeOptions{.subclasses = 3, .merge = false},
                          .learner = Learner::knn,
                          .neighbours = 9};
  const Estimates estimates = fit_pipeline(table, rows, pipeline)->estimate(Cases(table, rows));
  REQUIRE(estimates.classes == 2);
  double confidence = 0;
  double right = 0;
  for (const Row row : rows) {
    const Prediction prediction = estimates.predictions[row];
    CHECK(prediction.confidence == estimates.of(row)[prediction.decision]);
    confidence += prediction.confidence;
    right += prediction.decision == table.class_of(row) ? 1 : 0;
  }
  CHECK(confidence / 768 == Approx(right / 768).margin(0.1));
}

TEST_CASE("a model of edited rows knows that new rows are noisy") {
  const Table table = test::random_table(5, {.rows = 3000, .classes = 2, .noise = 0.6});
  const Pipeline pipeline{.editing = Editing::wilson,
                          .learner = GENERATE(Learner::knn, Learner::rules)};
  CHECK(validate(table, draw_plan(table, {.folds = 3}), pipeline).scorecard.calibration_error() <
        0.06);
}

TEST_CASE("a row of weight 3 counts as three rows in every figure") {
  const Scratch scratch;
  scratch.output(R"(awk -F, 'NR == 1 { print "w," $0 > "weighted.csv"; print > "copies.csv"; next }
    { print 1 + NR % 3 "," $0 > "weighted.csv"; print NR % 4 > "weighted.folds"
      for (i = 0; i <= NR % 3; i++) { print > "copies.csv"; print NR % 4 > "copies.folds" } }' vote.csv)");
  const auto figures = [&](std::string_view name, std::string_view options) {
    return scratch.output(
        aq::format("aq-validate {0}.csv --folds-file {0}.folds --learner bayes {1} | tail -n +2 | "
                   "grep -v Model",
                   name, options));
  };
  CHECK(figures("weighted", "--row-weights w") == figures("copies", ""));
  for (const char* options :
       {"--learner knn", "--learner centroid", "--learner bayes --edit wilson",
        "--mode compact --decompose per-class", "--mode exact", "--learner lem2"}) {
    check_refused(scratch, aq::format("aq-validate weighted.csv --row-weights w {}", options), 2,
                  "--row-weights");
  }
}

TEST_CASE("every learner finds about the recall that is asked for") {
  const std::string options =
      GENERATE("--mode compact", "--learner bayes", "--learner knn --neighbours 25",
               "--learner centroid", "--mode compact --edit wilson");
  INFO(options);
  const double recall = std::stod(Scratch().output(
      "aq-validate diabetes.csv --folds 3 --recall 0.9 --print recall " + options));
  CHECK(recall >= 0.84);
  CHECK(recall <= (options.contains("bayes") ? 0.95 : 1));
}

TEST_CASE("a model that predicts one class is named as such") {
  const Scratch scratch;
  scratch.output(
      R"(seq 200 | awk 'BEGIN { print "x,late" } { print $1 % 2 "," ($1 % 20 < 2 ? "yes" : "no") }' > t.csv)");
  CHECK_THAT(scratch.output("aq-validate t.csv --learner bayes"),
             ContainsSubstring("only one class, 'no', was ever predicted; --recall"));
  const test::Outcome compared =
      scratch.run("aq-validate t.csv --learner bayes --format csv | aq compare -");
  CHECK_THAT(compared.err,
             ContainsSubstring("only one class") && ContainsSubstring("--metric auc"));
  check_refused(scratch, "aq-validate t.csv --learner bayes --print precision", 1,
                "no row was predicted");
  check_refused(scratch, "aq-validate iris.csv --print recall", 1, "--positive");
}

}  // namespace aq
