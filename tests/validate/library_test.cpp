#include <algorithm>
#include <cmath>
#include <set>

#include "aq/classify/centroid.hpp"
#include "aq/validate/importance.hpp"
#include "aq/validate/significance.hpp"
#include "aq/validate/validation.hpp"
#include "support/catch.hpp"
#include "support/tables.hpp"

namespace aq {
namespace {

using Numbers = std::vector<double>;

template <class Make>
Numbers sequence(int count, Make make) {
  Numbers numbers(count);
  for (int i = 0; i < count; ++i) numbers[i] = make(i);
  return numbers;
}

Approx close_to(double number) { return Approx(number).epsilon(1e-8); }

/// Every combination of the steps, each kept short.
std::vector<Pipeline> all_pipelines() {
  std::vector<Pipeline> pipelines(6);
  pipelines[1].rules.mode = Mode::compact;
  pipelines[2].rules.learner = RuleLearner::lem2;
  pipelines[3].learner = Learner::knn;
  pipelines[4].learner = Learner::centroid;
  pipelines[5].learner = Learner::bayes;
  for (Pipeline& pipeline : pipelines) pipeline.clustering.restarts = 1;
  const auto vary = [&](auto Pipeline::* step, const auto&... settings) {
    for (const Pipeline& pipeline : std::vector(pipelines)) {
      ((pipelines.emplace_back(pipeline).*step = settings), ...);
    }
  };
  vary(&Pipeline::weighting, WeightOptions{.rounds = 4});
  vary(&Pipeline::editing, Editing::wilson, Editing::cluster);
  vary(&Pipeline::decomposition, DecomposeOptions{Decompose::cluster},
       DecomposeOptions{Decompose::per_class});
  return pipelines;
}

}  // namespace

TEST_CASE("stratified folds share out every class evenly") {
  for (std::uint64_t seed = 1; seed <= 20; ++seed) {
    const Table table = test::random_table(seed, {.rows = 30 + 7 * seed, .classes = 5});
    const RowList rows = table.all_rows();
    Random random(seed);
    const std::size_t count = 2 + seed % 9;
    const std::vector<Fold> folds = deal_folds(table, rows, count, random);
    const std::vector<std::size_t> totals = table.class_sizes(rows);
    for (Fold fold = 0; fold < count; ++fold) {
      const Split split = split_at(rows, folds, fold);
      RowList both;
      std::ranges::merge(split.train, split.test, std::back_inserter(both));
      CHECK(both == rows);
      CHECK(split.test.size() - rows.size() / count <= 1);
      const std::vector<std::size_t> sizes = table.class_sizes(split.test);
      for (Code c = 0; c < sizes.size(); ++c) CHECK(sizes[c] - totals[c] / count <= 1);
    }
  }
}

TEST_CASE("a holdout takes its share of each class, and leaves neither part empty") {
  const Table iris = test::sample_table("iris");
  Random random(1);
  CHECK(iris.class_sizes(hold_out(iris, iris.all_rows(), 0.2, random).test) ==
        std::vector<std::size_t>{10, 10, 10});
  CHECK(hold_out(iris, first_rows(2), 0.01, random).test.size() == 1);
  CHECK(hold_out(iris, first_rows(2), 0.99, random).train.size() == 1);
}

TEST_CASE("the default method changes at 100 and at 1,000 rows") {
  const auto method = [](std::size_t rows) {
    return draw_plan(test::random_table(1, {.rows = rows}), {}).protocol.method;
  };
  CHECK(method(99) == Method::leave_one_out);
  CHECK(method(100) == Method::kfold);
  CHECK(method(999) == Method::kfold);
  CHECK(method(1000) == Method::holdout);
}

TEST_CASE("each repeat is a new shuffle, whatever the number of repeats") {
  const Table iris = test::sample_table("iris");
  const Plan plan = draw_plan(iris, {.repeats = 5});
  std::set<std::string> ids;
  for (const Partition& partition : plan.partitions) ids.insert(split_id(iris, partition));
  CHECK(ids.size() == 5);
  CHECK(draw_plan(iris, {}).partitions.front() == plan.partitions.front());
  CHECK(draw_plan(iris, {.seed = 2}).partitions.front() != plan.partitions.front());
}

TEST_CASE("a scorecard worked by hand") {
  Scorecard scores(4);
  for (int i = 0; i < 3; ++i) scores.add(0, {0, 0.9});
  scores.add(0, {1, 1.0});
  scores.add(1, {1, 0.6});
  scores.add(2, {1, 0.65});
  CHECK(scores.error_rate() == close_to(2.0 / 6));
  CHECK(scores.majority_class() == 0);
  CHECK(scores.majority_error_rate() == close_to(2.0 / 6));
  CHECK(scores.classes()[0].recall() == 0.75);
  CHECK(scores.classes()[1].precision().value() == close_to(1.0 / 3));
  CHECK_FALSE(scores.classes()[2].precision());
  CHECK_FALSE(scores.classes()[3].recall());
  CHECK(scores.balanced_accuracy() == close_to((0.75 + 1 + 0) / 3));
  CHECK(scores.calibration_error() == close_to(((3.7 - 3) + (1.25 - 1)) / 6));
  CHECK(scores.count(2, 1) == 1);
  CHECK(scores.count(1, 2) == 0);
}

// The expected values of the next three are from SciPy 1.18 and R's p.adjust.

TEST_CASE("repeats do not narrow the interval of the error rate") {
  const std::vector<FoldResult> folds = {{.repeat = 1, .test_rows = 150, .errors = 6},
                                         {.repeat = 2, .test_rows = 150, .errors = 8}};
  const FoldSummary summary = summarise(folds);
  CHECK(summary.low == close_to(0.022786549161261965));
  CHECK(summary.high == close_to(0.09318647239912749));
  CHECK(summary.repeat_deviation.value() == close_to(std::sqrt(2) / 150));
}

TEST_CASE("the corrected t-test") {
  const auto check = [](const Numbers& differences, double ratio, const Numbers& expected) {
    const TTest test = corrected_t_test(differences, ratio).value();
    CHECK(test.t == close_to(expected[0]));
    CHECK(test.p == close_to(expected[1]));
    CHECK(test.low == close_to(expected[2]));
    CHECK(test.high == close_to(expected[3]));
  };
  check({.02, .05, -.01, .03, .04, 0, .06, .01, .02, .03}, 1.0 / 9,
        {2.5038669783359575, 0.03364765706113097, 0.0024133651830257202, 0.047586634816974276});
  check({.1, .3}, 0.5,
        {1.4142135623730951, 0.39182655203060723, -1.5969287064187507, 1.9969287064187506});
  check(sequence(30, [](int i) { return -.5 + .01 * (i % 7); }), 1.0 / 9,
        {-59.976518378782856, 5.772701364282753e-32, -0.48775073879936737, -0.455582594533966});
  check(sequence(100'000, [](int i) { return i % 5 - 2 + .01; }), 1e-5,
        {1.5811309243702671, 0.11385126791636793, -0.002396112665701394, 0.022396112665701295});
  CHECK(corrected_t_test(Numbers{0, 0, 0}, 0.5).value().p == 1);
  CHECK_FALSE(corrected_t_test(Numbers{0.1, 0.1}, 1));
  CHECK_FALSE(corrected_t_test(Numbers{0.1}, 0.5));
}

TEST_CASE("the signed-rank test and Holm's adjustment") {
  const auto check = [](const Numbers& differences, double statistic, double p) {
    const SignedRankTest test = signed_rank_test(differences);
    CHECK(test.statistic == statistic);
    CHECK(test.p == close_to(p));
    CHECK_FALSE(test.leans_negative);
  };
  const auto untied = [](int i) { return i % 3 == 0 ? -(i + 1) : i + 1; };
  check({1.5, -2, 3, 4.5, 5, -6, 7, 8, 9, 10.5}, 8, 0.048828125);
  check({1, 1, -1, 2, 0, 3, 3, -4, 5, 6}, 9, 0.11328125);
  check(sequence(24, [](int i) { return i * 7 % 11 - 3; }), 51, 0.013940953591804509);
  check(sequence(24, untied), 92, 0.10109639167785645);
  check(sequence(60, untied), 590, 0.016733071607703435);
  check({0, 0}, 0, 1);
  CHECK(signed_rank_test(Numbers{-1, -2, -3, 4}).leans_negative);

  const Numbers adjusted = holm_adjusted(Numbers{0.01, 0.04, 0.03, 0.005, 0.6, 0.9});
  const Numbers expected = {0.05, 0.12, 0.12, 0.03, 1, 1};
  for (std::size_t i = 0; i < expected.size(); ++i) CHECK(adjusted[i] == close_to(expected[i]));
}

TEST_CASE(
    "the sample that weighs attributes is drawn from all rows, and is smaller if they are wide") {
  const auto classes_sampled = [](std::size_t attributes) {
    const Cases row(attributes, 1);
    CaseSample sample(attributes);
    for (int i = 0; i < 20'000; ++i) sample.offer(row, 0, i < 10'000 ? 0 : 1);
    return sample.classes();
  };
  const std::vector<Code> narrow = classes_sampled(5);
  CHECK(narrow.size() == 4096);
  CHECK(std::ranges::count(narrow, 1) == Approx(2048).margin(130));
  CHECK(classes_sampled(10'000).size() == 256);
}

TEST_CASE("on random labels no pipeline beats chance") {
  const Table table = test::random_table(7, {.rows = 240, .numeric = 6, .classes = 2, .noise = 1});
  const Plan plan = draw_plan(table, {.folds = 3});
  const std::vector<Pipeline> pipelines = all_pipelines();
  double sum = 0;
  for (const Pipeline& pipeline : pipelines) {
    const double error_rate = validate(table, plan, pipeline).scorecard.error_rate();
    INFO("pipeline " << &pipeline - pipelines.data());
    CHECK(error_rate > 0.39);  // Chance less 3.4 standard errors.
    sum += error_rate;
  }
  CHECK(sum / static_cast<double>(pipelines.size()) > 0.45);
}

TEST_CASE("no pipeline sees the classes of rows outside its training part") {
  const Table table = test::random_table(3, {.rows = 120});
  const RowList train = first_rows(80);
  std::vector<Code> classes(table.classes().begin(), table.classes().end());
  for (Row row = 80; row < 120; ++row) classes[row] = (classes[row] + 1) % 3;
  const Table changed = table.relabelled(table.schema().decision, classes);
  const Cases cases(table, table.all_rows());
  const std::vector<Pipeline> pipelines = all_pipelines();
  for (const Pipeline& pipeline : pipelines) {
    INFO("pipeline " << &pipeline - pipelines.data());
    CHECK(std::ranges::equal(fit_pipeline(table, train, pipeline)->classify(cases),
                             fit_pipeline(changed, train, pipeline)->classify(cases),
                             [](const Prediction& a, const Prediction& b) {
                               return a.decision == b.decision && a.confidence == b.confidence;
                             }));
  }
}

TEST_CASE("one pass of leave-one-out gives what a fit for each row gives") {
  const Table table = test::table_from(test::random_csv(5, {.rows = 60}) + "v0,v1,v2,0,1,lone\n");
  const Pipeline pipeline{.learner = GENERATE(Learner::knn, Learner::centroid, Learner::bayes),
                          .neighbours = 3};
  Partition reversed = table.all_rows();
  std::ranges::reverse(reversed);
  Plan plan = given_plan({reversed});
  for (const FoldResult& fold : validate(table, plan, pipeline).folds) {
    plan.only_fold = fold.fold;
    const FoldResult fitted = validate(table, plan, pipeline).folds.at(0);
    CHECK(fold.errors == fitted.errors);
    CHECK(fold.size.prototypes == fitted.size.prototypes);
  }
}

TEST_CASE("folds that share centroids get what fits of their own give") {
  const Table table = test::table_from(
      test::random_csv(5, {.rows = 1100, .numbers = 5000, .classes = 2, .noise = 1}) +
      "v0,v1,v2,0,1,lone\n");
  const DistanceOptions distance{.scaling = GENERATE(Scaling::range, Scaling::deviation)};
  const RowList rows = table.all_rows();
  const CentroidTrials trials = centroid_leave_one_out(table, rows, distance, 3, 7);
  for (const Row row : rows) {
    RowList others = rows;
    std::erase(others, row);
    const auto model = fit_centroid(table, others, distance, 3, 7);
    const Estimates own = model->estimate(Cases(table, RowList{row}));
    CAPTURE(row);
    REQUIRE(trials.estimates.predictions[row].decision == own.predictions[0].decision);
    REQUIRE(std::ranges::equal(trials.estimates.of(row), own.of(0)));
    REQUIRE(trials.centroids[row] == model->size().prototypes);
  }
}

TEST_CASE("what the fits have to say is said once") {
  // Every row's nearest neighbour is of the other class, so editing warns in every fold.
  std::string csv = "x,class\n";
  Partition partition;
  for (int pair = 0; pair < 20; ++pair) {
    csv += std::to_string(10 * pair) + ",a\n" + std::to_string(10 * pair + 1) + ",b\n";
    partition.insert(partition.end(), 2, 1 + pair % 10);
  }
  std::vector<std::string> warnings;
  const Monitor monitor{.on_warning = [&](std::string_view text) { warnings.emplace_back(text); }};
  validate(test::table_from(csv), given_plan({partition}),
           {.editing = Editing::wilson, .learner = Learner::knn}, monitor);
  REQUIRE(warnings.size() == 1);
  CHECK_THAT(warnings[0], ContainsSubstring("in fold 1 (10 of 10 fits gave warnings)"));
}

}  // namespace aq
