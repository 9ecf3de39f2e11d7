#include "aq/classify/neighbours.hpp"

#include <algorithm>

#include "aq/classify/centroid.hpp"
#include "aq/core/format.hpp"
#include "aq/core/random.hpp"
#include "aq/distance/neighbours.hpp"
#include "aq/prepare/wilson.hpp"
#include "distance/reference.hpp"
#include "support/catch.hpp"
#include "support/scratch.hpp"
#include "support/tables.hpp"

using namespace aq;
using namespace aq::test;

namespace {

/// The votes of the k nearest of `voters`, with those tied for the last places sharing them.
std::vector<double> reference_votes(const Table& table, const ReferenceDistance& distance,
                                    RowSpan voters, Row row, std::size_t k) {
  std::vector<double> distances;
  for (const Row voter : voters) distances.push_back(distance(row, voter));
  std::vector<double> ascending = distances;
  std::ranges::nth_element(ascending, ascending.begin() + k - 1);
  const double last = ascending[k - 1];
  const auto is_clear = [&](double d) { return d < last - 1e-12; };
  const auto is_tied = [&](double d) { return std::abs(d - last) <= 1e-12; };
  const double share = static_cast<double>(k - std::ranges::count_if(distances, is_clear)) /
                       static_cast<double>(std::ranges::count_if(distances, is_tied));
  std::vector<double> votes(table.class_count());
  for (std::size_t i = 0; i < voters.size(); ++i) {
    if (is_clear(distances[i])) votes[table.class_of(voters[i])] += 1;
    if (is_tied(distances[i])) votes[table.class_of(voters[i])] += share;
  }
  return votes;
}

RowList all_but(const Table& table, Row row) {
  RowList rows = table.all_rows();
  std::erase(rows, row);
  return rows;
}

/// The class that k-NN on all but the last row gives the last row.
std::string class_of_last(const std::string& rows, std::size_t k) {
  const Table table = table_from("x,class\n" + rows, {.numeric = {"x"}});
  const Row last = table.row_count() - 1;
  const auto model = fit_knn(table, first_rows(last), {}, k);
  return table.schema().decision.values[model->classify(Cases(table, RowList{last}))[0].decision];
}

}  // namespace

TEST_CASE("k-NN gives a class with the most votes by brute force") {
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    const Table table =
        random_table(seed, {.rows = 360, .numeric = seed % 4, .missing = seed % 2 * 0.1});
    const DistanceOptions options{seed % 3 == 0 ? Norm::euclidean : Norm::manhattan};
    const std::size_t k = 1 + seed % 5;
    const RowList training = first_rows(300);
    const ReferenceDistance distance(table, training, options);
    const std::vector<Prediction> predictions =
        fit_knn(table, training, options, k)->classify(Cases(table, table.all_rows()));
    std::size_t wrong = 0;
    for (Row row = 290; row < table.row_count(); ++row) {
      const std::vector<double> votes = reference_votes(table, distance, training, row, k);
      wrong += votes[predictions[row].decision] < std::ranges::max(votes) - 1e-9;
    }
    CHECK(wrong == 0);
  }
}

TEST_CASE("k-NN's rules for ties") {
  CHECK(class_of_last("0.3,a\n0.5,b\n0.5,b\n1.7,a\n0.4,a\n", 1) == "b");
  CHECK(class_of_last("3,a\n6,b\n40,b\n4,b\n", 2) == "a");
  // One whole vote and a third for a, against two thirds for b.
  CHECK(class_of_last("5,a\n7,b\n7,b\n7,a\n4,b\n", 2) == "a");
  CHECK(class_of_last("1,a\n2,b\n3,b\n0,a\n", 3) == "b");
}

TEST_CASE("more neighbours than rows are refused, unless editing has taken the rows") {
  const Table table = sample_table("flu");
  const RowList rows = table.all_rows();
  CHECK_THROWS_WITH(fit_knn(table, rows, {}, 8),
                    ContainsSubstring("--neighbours 8 is more than the 7 rows"));
  CHECK_THROWS_WITH(knn_leave_one_out(table, rows, {}, 7), ContainsSubstring("give 6 or fewer"));
  CHECK_THROWS_WITH(wilson_edit(table, rows, {}, 7), ContainsSubstring("--edit-neighbours 7"));

  std::string warning;
  const Monitor monitor{.on_warning = [&](std::string_view text) { warning = text; }};
  CHECK(fit_edited_knn(table, rows, first_rows(2), {}, 3, monitor)->size().prototypes == 2);
  CHECK_THAT(warning, ContainsSubstring("editing left 2 rows"));
}

TEST_CASE("full ties favour no class, in any order of the rows") {
  const auto winners = [](std::string_view first, std::string_view second) {
    std::string csv = "x,class\n";
    for (const std::string_view name : {first, second}) {
      for (int x = 0; x < 400; ++x) csv += aq::format("{}.5,{}\n", x, name);
    }
    const Table table = table_from(csv);
    std::string names;
    for (const Prediction p :
         fit_knn(table, table.all_rows())->classify({table, first_rows(400)})) {
      names += table.schema().decision.values[p.decision];
    }
    return names;
  };
  const std::string names = winners("a", "b");
  CHECK(names == winners("b", "a"));
  CHECK(std::ranges::count(names, 'a') == Approx(200).margin(35));
}

TEST_CASE("leave-one-out in one pass equals a fit for each row") {
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    // Few rows and many numbers, so that leaving a row out often changes a range.
    const Table table = random_table(
        seed, {.rows = 2 + seed, .nominal = 2, .numeric = seed % 5, .numbers = 100, .noise = 1});
    const std::size_t k = 1 + seed % 3;
    const std::vector<Prediction> at_once = knn_leave_one_out(table, table.all_rows(), {}, k);
    for (Row row = 0; row < table.row_count(); ++row) {
      const auto model = fit_knn(table, all_but(table, row), {}, k);
      CAPTURE(seed, row);
      CHECK(at_once[row].decision == model->classify(Cases(table, RowList{row}))[0].decision);
    }
  }
}

TEST_CASE("1-NN's confidence is its accuracy, not its unanimous vote") {
  const Table table = sample_table("diabetes");
  const auto model = fit_knn(table, first_rows(600));
  CHECK(model->size().prototypes == 600);
  const RowList all = table.all_rows();
  double claimed = 0;
  for (const Prediction& one : model->classify(Cases(table, RowSpan(all).subspan(600)))) {
    claimed += one.confidence / static_cast<double>(all.size() - 600);
  }
  CHECK(claimed == Approx(0.69).margin(0.05));

  // Edited rows nearly all agree with each other, which says nothing about new rows.
  const RowList kept = wilson_edit(table, first_rows(600));
  const auto edited = fit_edited_knn(table, first_rows(600), kept, {}, 1);
  CHECK(edited->size().prototypes == kept.size());
  const Cases row(table, RowList{700});
  CHECK(edited->classify(row)[0].confidence <
        fit_knn(table, kept)->classify(row)[0].confidence - 0.03);
}

TEST_CASE("the nearest centroid has its cluster's majority class") {
  const Table table = table_from("x,class\n0,b\n1,a\n2,a\n50,b\n51,b\n52,b\n0.1,b\n30,a\n");
  const auto model = fit_centroid(table, first_rows(6), {}, 2);
  const std::vector<Prediction> predictions = model->classify(Cases(table, RowList{6, 7}));
  CHECK(model->size().prototypes == 2);
  CHECK(table.schema().decision.values[predictions[0].decision] == "a");
  CHECK(table.schema().decision.values[predictions[1].decision] == "b");
  CHECK(predictions[0].confidence == Approx((2 + 2 * 2.0 / 6) / 5));
  const Table iris = sample_table("iris");
  CHECK(fit_centroid(iris, iris.all_rows())->size().prototypes == 15);

  const Outcome crowded =
      Scratch().run("aq predict --train iris.csv iris.csv --learner centroid --clusters 500");
  CHECK(crowded.status == 0);
  CHECK_THAT(crowded.err, ContainsSubstring("--clusters 500 is more than the 150 training rows"));
}

TEST_CASE("Wilson editing judges every row before it removes any") {
  const Table table = table_from("x,class\n0,a\n1,a\n10,a\n11,b\n13,b\n30,b\n31,b\n");
  CHECK(wilson_edit(table, table.all_rows()) == RowList{0, 1, 4, 5, 6});
  CHECK(wilson_edit(table, RowList{3}) == RowList{3});

  std::string warning;
  const Monitor monitor{.on_warning = [&](std::string_view text) { warning = text; }};
  CHECK(wilson_edit(table, RowList{2, 3}, {}, 1, monitor) == RowList{2, 3});
  CHECK_THAT(warning, ContainsSubstring("kept them all"));
}

TEST_CASE("Wilson editing keeps the rows that brute force keeps") {
  const Table table = random_table(1, {.rows = 250, .numbers = 40, .classes = 2});
  const ReferenceDistance distance(table, table.all_rows(), {});
  for (const std::size_t k : {1, 3}) {
    const RowList kept = wilson_edit(table, table.all_rows(), {}, k);
    std::size_t wrong = 0;
    for (Row row = 0; row < table.row_count(); ++row) {
      const std::vector<double> votes =
          reference_votes(table, distance, all_but(table, row), row, k);
      const double lead = votes[table.class_of(row)] - votes[1 - table.class_of(row)];
      wrong += std::abs(lead) > 1e-9 && std::ranges::binary_search(kept, row) != (lead > 0);
    }
    CHECK(wrong == 0);
  }
}

TEST_CASE("aq edit writes the kept rows as typed, and reports by class") {
  const Scratch scratch;
  scratch.write("t.csv",
                "id,x,class\nr1,0.0,a\nr2,1.50,a\nr3,5,rare\nr4,1e1,\"b, c\"\nr5,11,\"b, c\"\n");
  const Outcome edited = scratch.run("aq edit t.csv --ignore id");
  CHECK(edited.status == 0);
  CHECK(edited.out == "id,x,class\nr1,0.0,a\nr2,1.50,a\nr4,1e1,\"b, c\"\nr5,11,\"b, c\"\n");
  CHECK_THAT(edited.err, ContainsSubstring("kept 4 of 5 rows"));
  CHECK_THAT(edited.err, ContainsSubstring("100.0%"));
  CHECK_THAT(edited.err, ContainsSubstring("warning: 1 class lost, with no row left: 'rare'"));
  const Outcome quiet = scratch.run("aq edit - --ignore id -q < t.csv");
  CHECK(quiet.out == edited.out);
  CHECK(std::ranges::count(quiet.err, '\n') == 1);
}

TEST_CASE("aq edit by clusters keeps a few rows that pipe on") {
  const Scratch scratch;
  const std::string kept = scratch.output("aq edit iris.csv --method cluster --beta 0.4");
  CHECK(std::ranges::count(kept, '\n') >= 4);
  CHECK(std::ranges::count(kept, '\n') <= 8);
  CHECK(scratch.run("aq edit iris.csv --method cluster | aq weights -").status == 0);
}

TEST_CASE("aq edit gives the same bytes on any number of threads") {
  const Scratch scratch;
  scratch.write("t.csv", random_csv(1, {.rows = 3000, .numeric = 6}));
  CHECK(scratch.output("aq edit t.csv --edit-neighbours 4 --threads 1") ==
        scratch.output("aq edit t.csv --edit-neighbours 4 --threads 3"));
}

TEST_CASE("aq edit refuses options that its method would ignore") {
  const Scratch scratch;
  for (const char* options : {"--beta 0.4", "--seed 2", "--method cluster --edit-neighbours 3",
                              "--edit-neighbours 0", "--method enn", "-o iris.csv"}) {
    CAPTURE(options);
    CHECK(scratch.run(aq::format("aq edit iris.csv {}", options)).status == 2);
  }
}

TEST_CASE("a column of rare and common values gives the neighbours of brute force") {
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    Random random(seed);
    std::string csv = "zip,x,y,class\n";
    for (int row = 0; row < 2000; ++row) {
      const std::uint64_t zip = random.below(4) == 0 ? 300 : random.below(600);
      csv += seed % 2 == 1 && row % 97 == 0 ? "?" : aq::format("z{}", zip);
      csv += aq::format(",{}.5,{}.5,a\n", random.below(50), random.below(50));
    }
    const Table table = table_from(csv, {.nominal = {"zip"}});
    const RowList training = first_rows(1700);
    const Metric metric(
        table, training,
        {seed < 2 ? Norm::manhattan : Norm::euclidean, {seed == 0 ? 0.1 : 1, 1, 1}});
    REQUIRE(metric.value_count(0) > 400);
    const Points points = metric.embed(table, training);
    const Points queries = metric.embed(table, table.all_rows());
    const std::size_t k = 1 + 2 * seed;
    const NeighbourLists lists = nearest(metric, points, queries, k);
    std::size_t wrong = 0;
    for (std::size_t query = 0; query < queries.size(); ++query) {
      std::vector<Neighbour> all;
      for (const Row point : training) {
        all.push_back({metric.distance(queries, query, points, point), point});
      }
      std::ranges::partial_sort(all, all.begin() + k, nearer);
      for (std::size_t i = 0; i < k; ++i) wrong += lists[query][i].point != all[i].point;
    }
    CHECK(wrong == 0);
  }
}
