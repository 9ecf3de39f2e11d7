#include "aq/classify/representatives.hpp"
#include "aq/cluster/clustering.hpp"
#include "aq/core/error.hpp"
#include "aq/core/format.hpp"
#include "aq/prepare/cluster_editing.hpp"
#include "cluster/reference.hpp"
#include "cluster/sample.hpp"
#include "cluster/space/deletions.hpp"
#include "cluster/space/insertions.hpp"
#include "support/catch.hpp"
#include "support/tables.hpp"

namespace aq::test {
namespace {

constexpr Algorithm supervised[] = {Algorithm::sridhcr, Algorithm::spam, Algorithm::tds,
                                    Algorithm::scec, Algorithm::ahsc};

/// Without twins or tied distances.
Table scattered(std::uint64_t seed, std::size_t rows, std::size_t classes) {
  return random_table(seed, {.rows = rows,
                             .nominal = 0,
                             .numeric = 2,
                             .numbers = 100'000,
                             .classes = classes,
                             .missing = 0,
                             .noise = 0.4});
}

ClusterOptions quick(Algorithm algorithm, std::size_t spam_clusters, double beta = 0.1) {
  ClusterOptions options{.algorithm = algorithm, .beta = beta, .population = 60, .generations = 60};
  if (algorithm == Algorithm::spam) options.clusters = spam_clusters;
  return options;
}

Clustering cluster(const Table& table, const ClusterOptions& options) {
  return cluster_rows(table, table.all_rows(), {}, options);
}

RowList representatives(const Clustering& clustering) {
  RowList rows;
  for (const Cluster& cluster : clustering.clusters) rows.push_back(cluster.representative);
  return rows;
}

void check_against_recount(const Reference& reference, const Clustering& clustering) {
  const RowList chosen = representatives(clustering);
  CHECK(clustering.q == Approx(reference.q(chosen, clustering.beta)));
  RowList expected;
  RowList found;
  for (Row row = 0; row < reference.size(); ++row) {
    expected.push_back(reference.representative_of(row, chosen));
    found.push_back(chosen[clustering.cluster_of[row]]);
  }
  CHECK(found == expected);
}

void check_steps(const Reference& reference, const VoronoiPartition& partition,
                 Insertions& insertions, Deletions& deletions) {
  const RowList chosen = partition.representatives();
  REQUIRE(partition.minority() == reference.minority(chosen));

  std::size_t least = reference.size();
  for (const Row point : partition.space().candidates()) {
    if (partition.is_representative(point)) continue;
    least = std::min(least, reference.minority(with(chosen, point)));
  }
  REQUIRE(insertions.best().has_value() == (least < reference.size()));
  if (const auto step = insertions.best()) {
    REQUIRE(step->minority == least);
    REQUIRE(reference.minority(with(chosen, step->point)) == least);
  }

  REQUIRE(deletions.best().has_value() == (chosen.size() > 1));
  if (const auto step = deletions.best()) {
    REQUIRE(reference.minority(without(chosen, step->point)) == step->minority);
    for (const Row point : chosen) {
      REQUIRE(reference.minority(without(chosen, point)) >= step->minority);
    }
  }
}

}  // namespace

TEST_CASE("q of 150 rows, 3 classes, 5 clusters and one minority row") {
  CHECK(Fitness{150, 3, 0.1}.q(1, 5) == Approx(0.0182).margin(5e-5));
  CHECK(Fitness{150, 3, 0.1}.q(15, 2) == Approx(0.1));
}

TEST_CASE("the incremental q and best steps equal a recount, with ties, twins and missing cells") {
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    CAPTURE(seed);
    const Reference reference(random_table(seed, {.rows = 37, .numeric = seed % 2, .values = 3}));
    Space space(reference.metric, reference.points, reference.classes, 0.1, seed % 3 == 2 ? 9 : 99,
                seed);
    if (seed % 3 == 0) space.store_distances();
    space.make_slabs(seed % 2 == 0 ? 0 : Space::most_remembered);
    Random random(seed);
    VoronoiPartition partition(space, space.draw_candidates(1 + seed % 4, random));
    Insertions insertions(partition);
    Deletions deletions(partition);
    for (int step = 0; step < 25; ++step) {
      check_steps(reference, partition, insertions, deletions);
      const Row drawn = space.draw_candidates(1, random)[0];
      if (partition.size() > 1 && (partition.is_representative(drawn) || step % 3 == 2)) {
        const Moves moves = partition.remove(RowList{partition.nearest(drawn).point});
        insertions.follow(moves);
        deletions.follow_removal(moves);
      } else if (!partition.is_representative(drawn)) {
        const DistancesFrom point(space, drawn);
        const Moves moves = partition.insert(point);
        insertions.follow(moves);
        deletions.follow_insertion(point, moves);
      }
    }
    RowList other = space.draw_candidates(5, random);
    std::ranges::sort(other);
    const VoronoiPartition before = partition;
    partition.undo(partition.become(other));
    CHECK(partition.representatives() == before.representatives());
    CHECK(partition.minority() == before.minority());
    partition.become(other);
    CHECK(partition.representatives() == other);
    CHECK(partition.q() == Approx(reference.q(other, 0.1)));
  }
}

TEST_CASE("stored, remembered and computed distances give the same steps over several slabs") {
  const Reference reference(random_table(1, {.rows = 1500, .numeric = 70}));
  Space computed(reference.metric, reference.points, reference.classes, 0.1, 1500, 1);
  Space stored(reference.metric, reference.points, reference.classes, 0.1, 1500, 1);
  stored.store_distances();
  stored.make_slabs(0);
  computed.make_slabs(std::size_t{1500} * 800);  // Two of its four slabs remember.
  const auto steps = [](const Space& space) {
    VoronoiPartition partition(space, RowList{space.candidates()[0]});
    Insertions insertions(partition);
    for (int i = 0; i < 10; ++i) {
      const Step step = insertions.best().value_or(Step{});
      insertions.follow(partition.insert(DistancesFrom(space, step.point)));
      REQUIRE(partition.minority() == step.minority);
    }
    return partition.representatives();
  };
  CHECK(steps(computed) == steps(stored));
}

TEST_CASE("the searches against the optimum by enumeration") {
  constexpr int tables = 12;
  std::map<Algorithm, double> excess;
  for (int seed = 0; seed < tables; ++seed) {
    const Table table = scattered(seed, 10, 2 + seed % 2);
    const Reference reference(table);
    const double beta = seed % 3 == 0 ? 0.1 : 0.5;
    const std::vector<double> optima = reference.optima(beta);
    for (const Algorithm algorithm : supervised) {
      CAPTURE(seed, algorithm_name(algorithm));
      const Clustering found = cluster(table, quick(algorithm, 3, beta));
      check_against_recount(reference, found);
      const double optimum = algorithm == Algorithm::spam ? optima[3] : std::ranges::min(optima);
      CHECK(found.q >= optimum - 1e-12);
      excess[algorithm] += (found.q - optimum) / tables;
    }
  }
  // One row of the ten is 0.1. The searches that restart or evolve find the optimum.
  CHECK(excess[Algorithm::sridhcr] < 1e-9);
  CHECK(excess[Algorithm::scec] < 1e-9);
  CHECK(excess[Algorithm::spam] < 0.05);
  CHECK(excess[Algorithm::tds] < 0.1);
  CHECK(excess[Algorithm::ahsc] < 0.1);
}

TEST_CASE("every search finds the optimum on separate groups") {
  const Table table =
      table_from("x,class\n0,a\n1,a\n2.5,a\n4,a\n20,b\n21,b\n23,b\n23.5,b\n50,a\n51,a\n53,a\n");
  const double optimum = std::ranges::min(Reference(table).optima(0.1));
  for (const Algorithm algorithm : supervised) {
    CAPTURE(algorithm_name(algorithm));
    const Clustering found = cluster(table, quick(algorithm, 3));
    CHECK(found.q == Approx(optimum));
    CHECK(found.clusters.size() == 3);
  }
}

TEST_CASE("SRIDHCR, SPAM and PAM stop where no step of theirs improves") {
  for (int seed = 0; seed < 4; ++seed) {
    const Table table = scattered(seed, 50, 3);
    const Reference reference(table);
    const RowList descent = representatives(cluster(table, {.restarts = 1}));
    const RowList swapped = representatives(cluster(table, quick(Algorithm::spam, 5)));
    const RowList medoids =
        representatives(cluster(table, {.algorithm = Algorithm::pam, .clusters = 4}));
    REQUIRE(swapped.size() == 5);
    REQUIRE(medoids.size() == 4);

    const auto neighbours = [&](const RowList& chosen, bool swap) {
      std::vector<RowList> sets;
      for (Row row = 0; row < reference.size(); ++row) {
        const bool taken = std::ranges::count(chosen, row) > 0;
        if (!swap) sets.push_back(taken ? without(chosen, row) : with(chosen, row));
        if (!swap || taken) continue;
        for (const Row out : chosen) sets.push_back(with(without(chosen, out), row));
      }
      return sets;
    };
    CHECK(std::ranges::all_of(neighbours(descent, false), [&](const RowList& other) {
      return reference.q(other, 0.1) >= reference.q(descent, 0.1);
    }));
    CHECK(std::ranges::all_of(neighbours(swapped, true), [&](const RowList& other) {
      return reference.minority(other) >= reference.minority(swapped);
    }));
    CHECK(std::ranges::all_of(neighbours(medoids, true), [&](const RowList& other) {
      return reference.total_distance(other) >= reference.total_distance(medoids) - 1e-6;
    }));
  }
}

TEST_CASE("SPAM starts from the largest class's medoid, and TDS splits into class medoids") {
  const Table table = table_from("x,class\n30,b\n32,b\n35,b\n0,a\n1,a\n2,a\n7,a\n9,a\n");
  CHECK(representatives(cluster(table, quick(Algorithm::spam, 1))) == RowList{5});
  CHECK(representatives(cluster(table, quick(Algorithm::tds, 0))) == RowList{5, 1});
}

TEST_CASE("SRIDHCR and TDS get past a class that outnumbers the other in every large region") {
  // Small islands of b, each ringed by a: no one cut of the plane sets an island apart.
  std::string csv = "x,y,class\n";
  for (int x = 0; x < 30; ++x) {
    for (int y = 0; y < 30; ++y) {
      const bool island = x % 15 >= 5 && x % 15 < 10 && y % 15 >= 5 && y % 15 < 10;
      csv += aq::format("{},{},{}\n", x, y, island ? "b" : "a");
    }
  }
  const Table table = table_from(csv);
  const double one_cluster = 1.0 / 9;
  CHECK(cluster(table, {.restarts = 1}).q > 0.9 * one_cluster);
  CHECK(cluster(table, {.restarts = 2}).q < 0.5 * one_cluster);
  CHECK(cluster(table, {.algorithm = Algorithm::tds}).q < 0.75 * one_cluster);
}

TEST_CASE("AHSC merges for purity before distance, and keeps to its limit") {
  // By distance alone, 10 and 11 would be the first to merge.
  const Table table = table_from("x,class\n4,a\n6,a\n7.5,a\n10,a\n11,b\n13,b\n13.5,b\n");
  CHECK(cluster(table, {.algorithm = Algorithm::ahsc, .clusters = 2}).clusters.size() == 2);
  const Table noisy = scattered(3, 200, 3);
  const Clustering few = cluster(noisy, {.algorithm = Algorithm::ahsc, .clusters = 4});
  const Clustering many = cluster(noisy, {.algorithm = Algorithm::ahsc, .clusters = 60});
  CHECK(few.clusters.size() <= 4);
  CHECK(many.q < few.q);
}

TEST_CASE("with sampled candidates, a note says so and q still counts every row") {
  const Table table = random_table(5, {.rows = 300});
  const Reference reference(table);
  for (const Algorithm algorithm : {Algorithm::sridhcr, Algorithm::spam, Algorithm::tds,
                                    Algorithm::scec, Algorithm::ahsc, Algorithm::pam}) {
    CAPTURE(algorithm_name(algorithm));
    ClusterOptions options = quick(algorithm, 6);
    options.candidates = 40;
    std::string note;
    const Clustering found = cluster_rows(table, table.all_rows(), {}, options,
                                          {.on_note = [&](std::string_view text) { note = text; }});
    CHECK_THAT(note, ContainsSubstring("sample of 40 rows"));
    CHECK(found.sampled_candidates == 40U);
    check_against_recount(reference, found);
  }
}

TEST_CASE("TDS keeps to the sampled candidates, however many splits would help") {
  const Table table = scattered(5, 600, 40);
  const ClusterOptions all{.algorithm = Algorithm::tds};
  const ClusterOptions sampled{.algorithm = Algorithm::tds, .candidates = 80};
  REQUIRE(cluster(table, all).clusters.size() > 80);
  CHECK(cluster(table, sampled).clusters.size() <= 80);
}

TEST_CASE("listed neighbours give the clusters that a scan of the representatives gives") {
  const Table table = random_table(2, {.rows = 400, .nominal = 6, .numeric = 0, .missing = 0});
  const Metric metric(table, table.all_rows());
  const Points points = metric.embed(table, table.all_rows());
  Space plain(metric, points, table.classes(), 0.1, points.size(), 1);
  Space listed(metric, points, table.classes(), 0.1, points.size(), 1);
  listed.store_distances();
  listed.list_neighbours();
  VoronoiPartition scanning(plain, RowList{0});
  VoronoiPartition listing(listed, RowList{0});
  Random random(1);
  RowList set;
  for (int change = 0; change < 200; ++change) {
    if (set.size() < 10) set = plain.draw_candidates(100, random);
    set.pop_back();
    scanning.become(set);
    listing.become(set);
    REQUIRE(listing.members() == scanning.members());
  }
}

TEST_CASE("a partition without class counts has the q of one with them") {
  const Table table = scattered(5, 300, 40);
  const Metric metric(table, table.all_rows());
  const Points points = metric.embed(table, table.all_rows());
  Space space(metric, points, table.classes(), 0.1, points.size(), 1);
  space.store_distances();
  VoronoiPartition counted(space, RowList{0});
  VoronoiPartition uncounted(space, RowList{0}, VoronoiPartition::Counts::none);
  Random random(1);
  for (int change = 0; change < 30; ++change) {
    const RowList set = space.draw_candidates(1 + random.below(120), random);
    counted.become(set);
    uncounted.become(set);
    CHECK(uncounted.q() == counted.q());
  }
}

TEST_CASE("SCEC's default population suits hundreds of classes") {
  std::string csv = "x,class\n";
  for (int row = 0; row < 1000; ++row) csv += aq::format("{}.5,c{}\n", row, row / 2);
  const Table table = table_from(csv);
  const Clustering clustering = cluster(table, {.algorithm = Algorithm::scec, .generations = 2});
  CHECK(clustering.clusters.size() > 500);
  CHECK(clustering.q < 0.1);
}

TEST_CASE("a stratified sample keeps a rare class") {
  std::vector<Code> classes(1000);
  classes[700] = 1;
  Random random(1);
  const RowList sample = stratified_sample(first_rows(1000), classes, 5, random);
  CHECK(sample.size() == 5);
  CHECK(std::ranges::count(sample, 700) == 1);
}

TEST_CASE("degenerate tables cluster") {
  for (const char* csv : {"x,class\n1,a\n", "x,class\n1,a\n2,a\n3,a\n", "x,class\n1,a\n1,b\n1,b\n",
                          "x,y,class\n?,?,a\n1,?,b\n?,2,a\n1,2,b\n2,3,a\n"}) {
    const Table table = table_from(csv);
    for (const Algorithm algorithm : {Algorithm::sridhcr, Algorithm::spam, Algorithm::tds,
                                      Algorithm::scec, Algorithm::ahsc, Algorithm::pam}) {
      CAPTURE(csv, algorithm_name(algorithm));
      check_against_recount(Reference(table), cluster(table, quick(algorithm, 9)));
    }
    CHECK(cluster(table, {.algorithm = Algorithm::kmeans}).cluster_of.size() == table.row_count());
  }
  CHECK_THROWS_AS(cluster(sample_table("flu"), {.beta = 0}), UsageError);
  CHECK_THROWS_AS(cluster(sample_table("flu"), {.algorithm = Algorithm::spam}), UsageError);
}

TEST_CASE("editing keeps the representatives, each under its cluster's majority class") {
  const Table table = table_from("x,class\n0,a\n1,a\n2,b\n3,a\n4,a\n100,b\n");
  const RowList rows = {0, 1, 2, 3, 4};
  const Representatives kept =
      edit_by_clusters(table, rows, {}, {.algorithm = Algorithm::pam, .clusters = 1});
  CHECK(kept.rows == RowList{2});
  CHECK(kept.table.class_of(2) == table.class_of(0));
  CHECK(kept.table.class_of(5) == table.class_of(5));
}

TEST_CASE("the nearest representative of a training row is its cluster's, ties included") {
  const Table table = random_table(2, {.rows = 400, .nominal = 6, .numeric = 0, .missing = 0});
  const RowList all = table.all_rows();
  const RowSpan rows = RowSpan(all).subspan(50);
  const Clustering clustering = cluster_rows(table, rows, {}, {.restarts = 2});
  std::vector<Code> expected;
  expected.reserve(clustering.cluster_of.size());
  for (const auto index : clustering.cluster_of) {
    expected.push_back(clustering.clusters[index].majority);
  }
  std::vector<Code> found;
  const auto model = fit_representatives(table, rows, {}, clustering);
  for (const Prediction& prediction : model->classify(Cases(table, rows))) {
    found.push_back(prediction.decision);
  }
  CHECK(found == expected);
}

}  // namespace aq::test
