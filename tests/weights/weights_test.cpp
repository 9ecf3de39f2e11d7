#include "aq/prepare/weights.hpp"

#include <algorithm>
#include <numeric>

#include "aq/core/format.hpp"
#include "aq/core/random.hpp"
#include "aq/distance/weights_file.hpp"
#include "aq/prepare/wilson.hpp"
#include "prepare/inside_outside.hpp"
#include "support/catch.hpp"
#include "support/scratch.hpp"
#include "support/tables.hpp"

using namespace aq;
using namespace aq::test;

namespace {

/// The class follows from `signal`; the other five columns are noise.
std::string noisy_csv(std::size_t rows) {
  Random random(7);
  std::string csv = "signal,u,v,w,colour,shape,class\n";
  for (std::size_t row = 0; row < rows; ++row) {
    const double signal = random.unit();
    csv += aq::format("{:.3f},", signal);
    for (int column = 0; column < 3; ++column) csv += aq::format("{:.3f},", random.unit());
    for (int column = 0; column < 2; ++column) csv += aq::format("v{},", random.below(3));
    csv += aq::format("c{}\n", static_cast<int>(3 * signal));
  }
  return csv;
}

/// The mean distance in one attribute over all pairs of known `members`; -1 without a pair.
double mean_over_pairs(const Metric& metric, const Points& points, std::size_t axis,
                       RowList members) {
  std::erase_if(members, [&](Row point) { return std::isnan(points.at(point, axis)); });
  if (members.size() < 2) return -1;
  double sum = 0;
  for (const Row a : members) {
    for (const Row b : members) {
      const double apart = std::abs(points.at(a, axis) - points.at(b, axis)) / metric.range(axis);
      sum += metric.is_nominal(axis) ? std::min(apart, 1.0) : apart;
    }
  }
  return sum / static_cast<double>(members.size() * (members.size() - 1));
}

}  // namespace

TEST_CASE("one inside/outside step, worked by hand") {
  // The first cluster's x is 0, 1, 2 and 10 over a range of 10: s = 31/60, and m = 4/30 for a.
  // Its colours differ in 3 pairs of 6, and in 2 of the majority's 3: s = 1/2, m = 2/3.
  // The second cluster is pure, and the third has no two rows of a class.
  const Table table = table_from(
      "x,colour,class\n0,red,a\n1,red,a\n2,blue,a\n10,red,b\n5,red,b\n9,blue,b\n3,red,a\n8,blue,"
      "b\n",
      {.numeric = {"x"}});
  const Metric metric(table, table.all_rows());
  const Grouping grouping({0, 0, 0, 0, 1, 1, 2, 2}, table.classes());
  const Gains gains = InsideOutside(metric, metric.embed(table, table.all_rows())).gains(grouping);
  CHECK(grouping.purity() == 6.0 / 8);
  CHECK(gains[0][0] == Approx(23.0 / 60));
  CHECK(gains[1][0] == Approx(-1.0 / 6));
  CHECK((gains[0][1] == 0 && gains[1][1] == 0 && gains[0][2] == 0 && gains[1][2] == 0));

  const auto check_step = [&](WeightUpdate update, double rate, double x, double colour) {
    std::vector<double> weights{2, 0.5};
    update_weights(weights, gains, update, rate, 0.2);
    CHECK(weights[0] == Approx(x));
    CHECK(weights[1] == Approx(colour));
  };
  check_step(WeightUpdate::multiplicative, 0.3, 2 * 1.115, 0.5 * 0.95);
  check_step(WeightUpdate::multiplicative, 3, 2 * 1.2, 0.5 * 0.8);
  check_step(WeightUpdate::additive, 0.3, 2.115, 0.45);
  check_step(WeightUpdate::additive, 6, 4.3, 0);

  // With one cluster of the first four rows, the whole search takes that very step.
  const LearntWeights learnt =
      learn_weights(table, first_rows(4), {}, {.rounds = 1, .rate = 0.3, .clusters = 1});
  CHECK(learnt.rounds[1].weights[0] / learnt.rounds[1].weights[1] == Approx(1.115 / 0.95));
}

TEST_CASE("gains equal a count over all pairs") {
  const Table table = random_table(2, {.rows = 90, .missing = 0.2});
  const Metric metric(table, table.all_rows());
  const Points points = metric.embed(table, table.all_rows());
  std::vector<std::uint32_t> cluster_of;
  cluster_of.reserve(table.row_count());
  for (Row row = 0; row < table.row_count(); ++row) cluster_of.push_back(row * row % 11 / 2);
  const Grouping grouping(cluster_of, table.classes());
  const Gains gains = InsideOutside(metric, points).gains(grouping);
  for (std::size_t c = 0; c < grouping.clusters; ++c) {
    RowList members;
    RowList majority;
    for (Row row = 0; row < table.row_count(); ++row) {
      if (cluster_of[row] == c) members.push_back(row);
      if (cluster_of[row] == c && grouping.in_majority[row] != 0) majority.push_back(row);
    }
    CHECK(majority.size() == std::ranges::max(table.class_sizes(members)));
    for (std::size_t a = 0; a < points.dimensions(); ++a) {
      const double s = mean_over_pairs(metric, points, a, members);
      const double m = mean_over_pairs(metric, points, a, majority);
      CHECK(gains[a][c] == Approx(m < 0 ? 0 : s - m).margin(1e-9));
    }
  }
}

TEST_CASE("every search with every evaluator finds the attribute that matters") {
  const Table table = table_from(noisy_csv(240));
  WeightOptions options;
  options.search =
      GENERATE(WeightSearch::inside_outside, WeightSearch::hill_climbing, WeightSearch::random);
  options.evaluator = GENERATE(Evaluator::knn, Evaluator::purity, Evaluator::q);
  if (options.search == WeightSearch::inside_outside) {
    options.update = GENERATE(WeightUpdate::additive, WeightUpdate::multiplicative);
  }
  CAPTURE(options.search, options.evaluator, options.update);
  const LearntWeights learnt = learn_weights(table, table.all_rows(), {}, options);

  CHECK(learnt.weights[0] > 1.4);
  CHECK(std::accumulate(learnt.weights.begin(), learnt.weights.end(), 0.0) == Approx(6));
  REQUIRE(learnt.rounds.size() == (options.search == WeightSearch::inside_outside ? 33 : 65));
  CHECK(learnt.rounds[0].weights == std::vector<double>(6, 1));
  CHECK(learnt.rounds[learnt.chosen_round].weights == learnt.weights);
  const auto [low, high] = std::ranges::minmax(learnt.rounds, {}, &WeightRound::score);
  CHECK(learnt.score_after == (options.evaluator == Evaluator::q ? low : high).score);
  CHECK(std::abs(learnt.score_after - learnt.score_before) > 0.05);
  if (options.evaluator == Evaluator::knn) {
    const RowList right = wilson_edit(table, table.all_rows(), {.weights = learnt.weights});
    CHECK(learnt.score_after == Approx(static_cast<double>(right.size()) / 240));
  }
}

TEST_CASE("learning sees only its rows, and leaves a weight of 0 alone") {
  WeightOptions options;
  options.search =
      GENERATE(WeightSearch::inside_outside, WeightSearch::hill_climbing, WeightSearch::random);
  const DistanceOptions start{.weights = {0, 1, 2, 1, 1, 1}};
  const LearntWeights part =
      learn_weights(table_from(noisy_csv(200)), first_rows(80), start, options);
  const LearntWeights alone =
      learn_weights(table_from(noisy_csv(80)), first_rows(80), start, options);
  CHECK(part.weights == alone.weights);
  CHECK(std::ranges::all_of(part.rounds, [](const WeightRound& r) { return r.weights[0] == 0; }));
}

TEST_CASE("a constant column changes no other weight") {
  const Scratch scratch;
  scratch.write("more.csv", scratch.output("sed '1s/^/same,/; 2,$s/^/k,/' vote.csv"));
  for (const char* method : {"inside-outside", "hill-climbing", "random"}) {
    CHECK(scratch.output(aq::format("aq weights more.csv --method {} | grep -vx same,0", method)) ==
          scratch.output(aq::format("aq weights vote.csv --method {}", method)));
  }
}

TEST_CASE("weights survive their file, whatever the names") {
  const Scratch scratch;
  Schema schema;
  for (const char* name : {"a, \"b\"", "=SUM(A1)", "größe", "NA", "?", "12", "a;b;c"}) {
    schema.attributes.push_back({name});
  }
  const std::vector<double> weights{1.0 / 3, 0, 1e-7, 1.234, 2, 1000, 5};
  scratch.write("w.csv", weights_file_text(schema, weights));
  CHECK(WeightsFile(scratch.path("w.csv")).weights_for(schema) == weights);
}

TEST_CASE("aq weights writes weights and rounds, and feeds --weights") {
  const Scratch scratch;
  scratch.write("t.csv", noisy_csv(600));
  const Outcome learnt =
      scratch.run("aq weights t.csv --rounds 20 --write-rounds r.csv --threads 1");
  CHECK(learnt.out.starts_with("attribute,weight\nsignal,"));
  CHECK_THAT(learnt.err, ContainsSubstring("leave-one-out 1-NN accuracy: 0."));
  CHECK(scratch.read("r.csv").starts_with("round,score,signal,u,v,w,colour,shape\n0,0."));
  CHECK(std::ranges::count(scratch.read("r.csv"), '\n') == 22);
  CHECK(scratch.output("aq weights t.csv --rounds 20 --threads 3") == learnt.out);
  CHECK(scratch.output("aq weights t.csv --method random --seed 2") !=
        scratch.output("aq weights t.csv --method random"));
  CHECK(std::stoi(scratch.output("aq weights t.csv | aq edit t.csv --weights - | wc -l")) >
        std::stoi(scratch.output("aq edit t.csv | wc -l")) + 50);
}

TEST_CASE("aq weights copes with tables that have nothing to learn") {
  const Scratch scratch;
  for (const char* rows : {"1,?,a\n", "1,u,a\n1,u,b\n", "1,u,a\n7,v,a\n?,?,a\n"}) {
    scratch.write("t.csv", aq::format("x,y,class\n{}", rows));
    for (const char* evaluator : {"1nn", "purity", "q"}) {
      CAPTURE(rows, evaluator);
      CHECK(scratch.output(aq::format("aq weights t.csv --evaluator {}", evaluator)) ==
            "attribute,weight\nx,1\ny,1\n");
    }
  }
}

TEST_CASE("a faulty weights file is refused, and a partial one noted") {
  const Scratch scratch;
  const auto check = [&](std::string_view file, int status, const std::string& message) {
    scratch.write("w.csv", file);
    const Outcome outcome = scratch.run("aq edit flu.csv --weights w.csv");
    CAPTURE(file);
    CHECK(outcome.status == status);
    CHECK_THAT(outcome.err, ContainsSubstring(message));
  };
  check("attribute,weight\nHeadache,-1\n", 1, "'Headache' must be a number, 0 or more, not '-1'");
  check("attribute,weight\nHeadache,\n", 1, "'Headache' must be a number");
  check("attribute,weight\nHeadache,heavy\n", 1, "heavy");
  check("attribute,weight\nHeadake,2\n", 1, "no attribute 'Headake'");
  check("attribute,weight\nHeadache,2\nheadache,3\n", 1, "listed twice");
  check("attribute,weight\nHeadache,0\nNausea,0\nWeakness,0\nTemperature,0\n", 1, "every weight");
  check("name,weight\nHeadache,2\n", 1, "attribute,weight");
  check("Headache,2\nNausea,1\n", 1, "'weight'");
  check("", 1, "w.csv");
  check("Weight;Attribute\r\n2,5;headache\r\n", 0,
        "given the weight 1: 'Temperature', 'Weakness', 'Nausea'");
}

TEST_CASE("aq weights refuses options that its search or evaluator would ignore") {
  const Scratch scratch;
  for (const char* options :
       {"--beta 0.4", "--climb-step 0.1", "--update-limit 0.1", "--method random --update additive",
        "--method random --clusters 4", "--evaluator q --evaluator-rows 9", "--rounds 0"}) {
    CAPTURE(options);
    CHECK(scratch.run(aq::format("aq weights iris.csv {}", options)).status == 2);
  }
}

TEST_CASE("a wide table is learnt from samples, which find the attribute that matters") {
  constexpr std::size_t columns = 800;  // The evaluator takes 500 rows, and the steps 3,000.
  Random random(3);
  std::string csv;
  for (std::size_t column = 0; column < columns; ++column) csv += aq::format("x{},", column);
  csv += "class\n";
  for (std::size_t row = 0; row < 3100; ++row) {
    const bool high = row >= 1550;
    csv += high ? "1.5," : "0.5,";
    for (std::size_t column = 1; column < columns; ++column) {
      csv += aq::format("{}.5,", random.below(10));
    }
    csv += high ? "b\n" : "a\n";
  }
  const Table table = table_from(csv);
  const auto learn = [&](std::optional<std::size_t> sample) {
    return learn_weights(table, table.all_rows(), {}, {.rounds = 1, .sample = sample});
  };
  const LearntWeights learnt = learn(std::nullopt);
  CHECK(learnt.score_before == learn(500).score_before);
  CHECK(learnt.score_before != learn(1001).score_before);
  CHECK(std::ranges::max(learnt.rounds[1].weights) == learnt.rounds[1].weights[0]);
}

TEST_CASE("with many classes, the evaluators that cluster score a sample") {
  // 1,000 centres or candidates leave 20,000 of the rows.
  const auto [evaluator, classes] =
      GENERATE(std::pair(Evaluator::purity, 200), std::pair(Evaluator::q, 250));
  Random random(3);
  std::string csv = "signal,noise,class\n";
  for (int row = 0; row < 20'011; ++row) {
    const double signal = random.unit();
    csv += aq::format("{:.5f},{:.5f},c{}\n", signal, random.unit(),
                      static_cast<int>(classes * signal));
  }
  const Table table = table_from(csv);
  const LearntWeights learnt =
      learn_weights(table, table.all_rows(), {}, {.evaluator = evaluator, .rounds = 1});
  CHECK(learnt.chosen_round == 1);
  CHECK(learnt.weights[0] > learnt.weights[1]);
  if (evaluator == Evaluator::purity) {
    const double rows_in_majority = learnt.score_before * 20'000;
    CHECK(std::abs(rows_in_majority - std::round(rows_in_majority)) < 1e-6);
  }
}
