#include <algorithm>
#include <limits>
#include <set>

#include "aq/cluster/kmeans.hpp"
#include "aq/core/dispatch.hpp"
#include "aq/core/error.hpp"
#include "aq/core/format.hpp"
#include "aq/core/random.hpp"
#include "aq/distance/neighbours.hpp"
#include "distance/reference.hpp"
#include "distance/search/rounded_queries.hpp"
#include "distance/search/search.hpp"
#include "support/catch.hpp"
#include "support/tables.hpp"

using namespace aq;
using namespace aq::test;

namespace {

/// Equal weights for even seeds; else uneven ones, some of them 0.
DistanceOptions random_distance(const Table& table, std::uint64_t seed, Norm norm) {
  DistanceOptions options{norm};
  if (seed % 2 == 0) return options;
  Random random(seed);
  for (std::size_t a = 0; a < table.attribute_count(); ++a) {
    options.weights.push_back(a > 0 && random.below(5) == 0 ? 0 : 0.05 + random.unit());
  }
  return options;
}

std::vector<Neighbour> by_brute_force(const Metric& metric, const Points& points,
                                      const Points& queries, std::size_t k) {
  std::vector<Neighbour> lists;
  std::vector<float> distances(points.size());
  for (std::uint32_t query = 0; query < queries.size(); ++query) {
    metric.distances(queries, query, points, distances);
    std::vector<Neighbour> best;
    for (std::uint32_t point = 0; point < points.size(); ++point) {
      const Neighbour next{distances[point], point};
      if (best.size() == k && nearer(best.back(), next)) continue;
      best.insert(std::upper_bound(best.begin(), best.end(), next, nearer), next);
      if (best.size() > k) best.pop_back();
    }
    lists.insert(lists.end(), best.begin(), best.end());
  }
  return lists;
}

/// Searches among the first 700 rows, for themselves and for the rest.
void check_search(const Table& table, const DistanceOptions& options, std::size_t k) {
  const RowList all = table.all_rows();
  const RowSpan training = RowSpan(all).first(700);
  const Metric metric(table, training, options);
  const Points points = metric.embed(table, training);
  const Points queries = metric.embed(table, RowSpan(all).subspan(training.size()));
  CHECK((nearest(metric, points, queries, k).all == by_brute_force(metric, points, queries, k)));
  CHECK((nearest(metric, points, points, k + 1).all ==
         by_brute_force(metric, points, points, k + 1)));
}

}  // namespace

TEST_CASE("distances worked by hand") {
  const Table table = table_from(
      "x,size,colour,class\n0,small,red,a\n10,large,blue,b\n4,medium,?,a\n?,?,red,b\n25,small,"
      "green,a\n",
      {.numeric = {"x"}, .ordinal = {{"size", Type::ordinal, {"small", "medium", "large"}}}});
  const auto distance = [&](std::size_t i, std::size_t j, const DistanceOptions& options = {}) {
    const Metric metric(table, first_rows(4), options);
    const Points points = metric.embed(table, table.all_rows());
    return metric.distance(points, i, points, j);
  };
  CHECK(distance(0, 0) == 0);
  CHECK(distance(0, 1) == Approx(1));
  CHECK(distance(0, 2) == Approx((0.4 + 0.5) / 2));
  CHECK(distance(0, 3) == 0);
  CHECK(distance(2, 3) == 1);
  CHECK(distance(0, 4) == Approx((2.5 + 0 + 1) / 3));  // The range is the first four rows'.
  CHECK(distance(0, 2, {.weights = {3, 1, 7}}) == Approx((3 * 0.4 + 0.5) / 4));
  CHECK(distance(0, 2, {.norm = Norm::euclidean}) == Approx(std::sqrt((0.16 + 0.25) / 2)));

  CHECK_THROWS_AS(distance(0, 1, {.weights = {1, 1}}), UsageError);
  CHECK_THROWS_AS(distance(0, 1, {.weights = {1, -1, 1}}), UsageError);
  CHECK_THROWS_AS(distance(0, 1, {.weights = {0, 0, 0}}), UsageError);

  const Metric metric(table, first_rows(4));
  Cases cases(3, 1);
  cases.at(0, 0) = Cell::of_missing(Missing::any);
  cases.at(1, 0) = Cell::of_value(Cell::unseen);
  cases.at(2, 0) = Cell::of_value(Cell::unseen);
  CHECK(metric.distance(metric.embed(cases), 0, metric.embed(table, first_rows(1)), 0) == 1);
}

TEST_CASE("decimals differ exactly, and extreme numbers keep their precision") {
  const auto distances = [](std::string_view cells) {
    const Table table = table_from(aq::format("x,class\n{}", cells), {.numeric = {"x"}});
    const Metric metric(table, table.all_rows());
    const Points points = metric.embed(table, table.all_rows());
    std::vector<float> from_first(points.size());
    metric.distances(points, 0, points, from_first);
    return from_first;
  };
  const std::vector<float> decimals = distances("5.1,a\n4.9,a\n5.3,b\n7.9,b\n0.3,a\n");
  CHECK(decimals[1] == decimals[2]);
  const std::vector<float> outlier = distances("1,a\n2,a\n4,b\n-1e12,b\n3,a\n");
  CHECK(outlier[2] / outlier[1] == Approx(3));
  CHECK(distances("1.7e308,a\n-1.7e308,b\n0,a\n")[2] == Approx(0.5));
  CHECK(distances("1e-200,a\n5e-200,b\n2e-200,a\n")[2] == Approx(0.25));
}

TEST_CASE("every way to a distance gives the definition's value, in the same bits") {
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    const Table table = random_table(seed, {.rows = 45 + seed, .missing = seed % 3 * 0.2});
    const DistanceOptions options =
        random_distance(table, seed, seed < 6 ? Norm::manhattan : Norm::euclidean);
    const Metric metric(table, first_rows(30), options);
    const ReferenceDistance reference(table, first_rows(30), options);
    const Points points = metric.embed(table, table.all_rows());
    const Points cases = metric.embed(Cases(table, table.all_rows()));
    const std::size_t n = points.size();
    std::vector<float> matrix(n * n);
    metric.distances(points, 0, n, points, matrix);
    std::size_t wrong = 0;
    for (Row i = 0; i < n; ++i) {
      for (Row j = 0; j < n; ++j) {
        const float distance = matrix[i * n + j];
        wrong += !(std::abs(distance - reference(i, j)) < 1e-6) || distance != matrix[j * n + i] ||
                 distance != metric.distance(cases, i, points, j);
      }
    }
    CHECK(wrong == 0);
  }
}

TEST_CASE("the neighbour search finds what brute force finds") {
  const std::vector<TableShape> shapes{
      {.nominal = 0, .numeric = 12, .numbers = 1000, .missing = 0},
      {.nominal = 0, .numeric = 2, .numbers = 5000, .missing = 0},
      {.nominal = 9, .numeric = 0, .values = 3, .missing = 0},
      {.nominal = 4, .numeric = 5, .values = 30, .missing = 0},
      {.nominal = 2, .numeric = 1, .values = 2, .numbers = 3, .missing = 0},
      {.nominal = 6, .numeric = 8, .missing = 0.0004},
      {.nominal = 5, .numeric = 9, .numbers = 1000, .missing = 0.05},
      {.nominal = 0, .numeric = 110, .numbers = 1000, .missing = 0.1},
      {.nominal = 4, .numeric = 4, .missing = 0.7},
      {.nominal = 3, .numeric = 3, .missing = 0.3}};
  std::uint64_t seed = 0;
  for (TableShape shape : shapes) {
    shape.rows = 900;
    for (const std::size_t k : {1, 2, 7}) {
      CAPTURE(seed, k);
      const Table table = random_table(++seed, shape);
      check_search(table, random_distance(table, seed, k == 2 ? Norm::euclidean : Norm::manhattan),
                   k);
    }
  }
}

TEST_CASE("the search is exact on sparse columns with long tails") {
  Random random(3);
  std::string csv = "a,b,c,d,e,f,class\n";
  for (int row = 0; row < 900; ++row) {
    for (int column = 0; column < 6; ++column) {
      csv += aq::format("{},", random.below(3) == 0 ? 1 / (random.unit() - 0.3) : 0);
    }
    csv += row % 2 == 0 ? "a\n" : "b\n";
  }
  check_search(table_from(csv), {}, 3);
}

TEST_CASE("points that search among themselves find what other queries would") {
  // Too many unrelated attributes for the tree; in the last, so many ties that lists are given up.
  const std::vector<TableShape> shapes{
      {.nominal = 0, .numeric = 30, .numbers = 1000, .missing = 0},
      {.nominal = 8, .numeric = 20, .numbers = 1000, .missing = 0.05},
      {.nominal = 24, .numeric = 0, .values = 300, .missing = 0}};
  std::uint64_t seed = 0;
  for (TableShape shape : shapes) {
    shape.rows = 8500;
    const Table table = random_table(++seed, shape);
    const Metric metric(table, table.all_rows(), {seed == 2 ? Norm::euclidean : Norm::manhattan});
    RowList rows = table.all_rows();
    rows.append_range(first_rows(200));
    const Points points = metric.embed(table, rows);
    const NeighbourSearch search(metric, points);
    using Lists = std::vector<std::vector<Neighbour>>;
    const auto into = [](Lists& lists) {
      return [&lists](std::size_t query, std::span<Neighbour> groups) {
        lists[query].append_range(groups);
        std::ranges::sort(lists[query], nearer);
      };
    };
    Lists own(points.size());
    Lists expected(points.size());
    search.search_own(points, 2 + 5 * seed, into(own));
    search.search(points, 2 + 5 * seed, into(expected));
    CAPTURE(seed);
    CHECK((own == expected));
  }
}

TEST_CASE("rounded queries find what brute force finds") {
  if (!has_avx2()) return;
  const std::vector<TableShape> shapes{{.nominal = 0, .numeric = 40, .numbers = 1000},
                                       {.nominal = 0, .numeric = 3, .numbers = 5},
                                       {.nominal = 0, .numeric = 1, .numbers = 100'000},
                                       {.nominal = 5, .numeric = 7, .numbers = 1000},
                                       {.nominal = 9, .numeric = 0}};
  std::uint64_t seed = 0;
  for (TableShape shape : shapes) {
    shape.rows = 1003;
    shape.missing = 0;
    for (const std::size_t count : {1, 7, 30, 200}) {
      const Table table = random_table(++seed, shape);
      const Metric metric(table, table.all_rows(), random_distance(table, seed, Norm::manhattan));
      const Points queries = metric.embed(table, table.all_rows());
      const Points points = kmeans(metric, queries, {count, seed % 3, seed}).centroids;
      std::vector<std::uint32_t> expected;
      for (const Neighbour best : by_brute_force(metric, points, queries, 1)) {
        expected.push_back(best.point);
      }
      CAPTURE(seed);
      CHECK((RoundedQueries(metric, queries).nearest_of(points) == expected));
    }
  }
}

TEST_CASE("rounded queries decline gaps, and points too far out for 16 bits") {
  if (!has_avx2()) return;
  const Table table = random_table(1, {.rows = 200, .numbers = 1000, .missing = 0});
  const Metric metric(table, table.all_rows());
  const Points queries = metric.embed(table, table.all_rows());
  for (const float coordinate : {1e12F, std::numeric_limits<float>::quiet_NaN()}) {
    Points points = queries.select(first_rows(3));
    REQUIRE(RoundedQueries(metric, queries).nearest_of(points));
    points.set(1, metric.terms().front().axis, coordinate);
    CHECK_FALSE(RoundedQueries(metric, queries).nearest_of(points));
  }
}

TEST_CASE("searches among few points") {
  const Table table = random_table(5, {.rows = 300});
  const Metric metric(table, table.all_rows());
  const Points queries = metric.embed(table, table.all_rows());
  const Points few = queries.select(first_rows(21));
  CHECK((nearest(metric, few, queries, 1).all == by_brute_force(metric, few, queries, 1)));
  CHECK(nearest(metric, few, queries, 50).length == 21);
}

TEST_CASE("k-means finds means and modes") {
  const Table table = table_from(
      "x,colour,class\n0,red,a\n1,red,a\n2,?,a\n?,red,a\n98,blue,b\n100,blue,b\n99,green,b\n",
      {.numeric = {"x"}});
  const Metric metric(table, table.all_rows(), {.weights = {4, 1}});
  const Points points = metric.embed(table, table.all_rows());
  const KMeans result = kmeans_from(metric, points, points.select(RowList{0, 4}), 10);
  CHECK(result.members() == std::vector<RowList>{{0, 1, 2, 3}, {4, 5, 6}});
  CHECK(result.distances[1] == 0);
  CHECK(result.distances[5] == Approx(4 * 0.01 / 5));
  CHECK(result.distances[6] == Approx(1.0 / 5));
}

TEST_CASE("k-means leaves no cluster empty, and each point with its nearest centroid") {
  for (std::uint64_t seed = 1; seed <= 6; ++seed) {
    const Table table = random_table(seed, {.rows = 120, .nominal = 2, .numeric = seed % 3});
    const Metric metric(table, table.all_rows());
    const Points points = metric.embed(table, table.all_rows());
    const KMeans result = kmeans(metric, points, {.clusters = 6 * seed, .seed = seed});
    CHECK(std::set(result.cluster_of.begin(), result.cluster_of.end()).size() ==
          result.centroids.size());
    CHECK(result.centroids.size() <= 6 * seed);
    const std::vector<Neighbour> best = by_brute_force(metric, result.centroids, points, 1);
    std::size_t astray = 0;
    for (std::size_t i = 0; i < points.size(); ++i) {
      astray +=
          metric.distance(points, i, result.centroids, result.cluster_of[i]) != best[i].distance;
    }
    CHECK(astray == 0);
  }
}

TEST_CASE("differences may be scaled by the standard deviation of the training rows") {
  // Over the first four rows, the deviations are 2 and, of the three known heights, 10.
  const Table table = table_from(
      "age,height,eyes,class\n1,150,blue,a\n1,160,grey,b\n1,170,blue,a\n5,?,blue,b\n90,1,grey,a\n");
  const Metric metric(table, first_rows(4), {.scaling = Scaling::deviation});
  const Points points = metric.embed(table, table.all_rows());
  CHECK(metric.distance(points, 0, points, 1) == Approx((0 + 1.0 + 1) / 3));
  CHECK(metric.distance(points, 0, points, 3) == Approx((2.0 + 0) / 2));
  check_search(random_table(4, {.rows = 900}), {.scaling = Scaling::deviation}, 3);
}
