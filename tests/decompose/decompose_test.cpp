#include "aq/prepare/decompose.hpp"

#include <array>
#include <cmath>
#include <numbers>
#include <sstream>

#include "aq/classify/bayes.hpp"
#include "aq/core/format.hpp"
#include "aq/core/random.hpp"
#include "support/catch.hpp"
#include "support/scratch.hpp"
#include "support/tables.hpp"

namespace aq::test {
namespace {

/// What naive Bayes, fitted on all rows but the last, says of the last.
std::pair<std::string, double> last_row(std::string_view csv) {
  const Table table = table_from(csv);
  const RowList train = first_rows(table.row_count() - 1);
  const Prediction prediction =
      fit_bayes(table, train)->classify(Cases(table, RowList{Row(train.size())})).at(0);
  return {table.schema().decision.values[prediction.decision], prediction.confidence};
}

double normal(double x, double mean, double variance) {
  return std::exp(-(x - mean) * (x - mean) / (2 * variance)) /
         std::sqrt(2 * std::numbers::pi * variance);
}

/// Four round blobs; the class is whether both coordinates are on the same side.
std::string xor_csv(std::size_t rows) {
  Random random(7);
  const auto near = [&](std::size_t side) {
    return 4.0 * static_cast<double>(side) + random.unit() + random.unit() + random.unit();
  };
  std::string csv = "x,y,class\n";
  for (std::size_t i = 0; i < rows; ++i) {
    const double x = near(i % 2);
    const double y = near(i / 2 % 2);
    csv += aq::format("{:.3f},{:.3f},{}\n", x, y, i % 2 == i / 2 % 2 ? "same" : "other");
  }
  return csv;
}

double accuracy(const Classifier& model, const Table& table, RowSpan rows) {
  const std::vector<Prediction> predictions = model.classify(Cases(table, rows));
  double right = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    right += predictions[i].decision == table.class_of(rows[i]) ? 1 : 0;
  }
  return right / static_cast<double>(rows.size());
}

}  // namespace

TEST_CASE("naive Bayes on an example worked by hand") {
  const std::string training =
      "sky,heat,go\nsun,20,yes\nsun,22,yes\nrain,27,yes\n?,?,yes\nrain,10,no\nfog,18,no\n";
  // yes: 4 rows, heat has mean 23 and variance 13; no: 2 rows, mean 14 and variance 32.
  // Of the 3 skies, rain is (1 + 1) / (3 + 3) for yes and (1 + 1) / (2 + 3) for no.
  const double yes = 4 * normal(16, 23, 13);
  const double no = 2 * normal(16, 14, 32);

  const auto both = last_row(training + "rain,16,no\n");
  CHECK(both.first == "no");
  CHECK(both.second == Approx(no * 2 / 5 / (no * 2 / 5 + yes * 2 / 6)));
  CHECK(last_row(training + "?,16,no\n").second == Approx(no / (no + yes)));
  CHECK(last_row(training + "hail,16,no\n").second == Approx(no / (no + yes)));

  const auto neither = last_row(training + "?,?,no\n");
  CHECK(neither.first == "yes");
  CHECK(neither.second == Approx(4.0 / 6));
}

TEST_CASE("naive Bayes stays finite at the edges") {
  // A class without variance has that of rounding to the attribute's step, here 1.
  const double narrow = 2 * normal(1, 1, 1.0 / 12);
  CHECK(last_row("x,class\n1,a\n1,a\n2,b\n3,b\n1,a\n").second ==
        Approx(narrow / (narrow + 2 * normal(1, 2.5, 0.5))));

  for (const char* csv : {"x,class\n5,a\n5,b\n5,b\n9,b\n",            // A constant attribute.
                          "x,class\n1,a\n8,b\n9,b\n8,b\n",            // A class of one row.
                          "x,class\n?,a\n?,a\n1,b\n2,b\n3,b\n2,b\n",  // None known in a class.
                          "x,class\n1,b\n2,b\n3,b\n1e300,a\n",        // A class not in training.
                          "x,class\n-1e308,a\n-9e307,a\n1e308,b\n9e307,b\n1.1e308,b\n",
                          "x,class\n1e-310,a\n2e-310,a\n8e-310,b\n9e-310,b\n9e-310,b\n"}) {
    CAPTURE(csv);
    const auto [decision, confidence] = last_row(csv);
    CHECK(decision == "b");
    CHECK((confidence >= 0.5 && confidence <= 1));
  }
}

TEST_CASE("leave-one-out naive Bayes in one pass equals a fit for each row") {
  std::vector<Table> tables{
      table_from("x,class\n1,a\n1,a\n1,a\n1e12,a\n2,b\n4,b\n3,b\n?,c\n7,d\n", {.numeric = {"x"}}),
      table_from("x,class\n5,b\n5,a\n5,a\n5,b\n6,b\n", {.numeric = {"x"}})};
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    // Many classes and numbers, so that variances are often at their floor, and the floor moves.
    tables.push_back(random_table(seed, {.rows = 2 + seed,
                                         .nominal = seed % 3,
                                         .numeric = 1 + seed % 2,
                                         .values = 8,
                                         .numbers = 5 + 20 * (seed % 7),
                                         .classes = 1 + seed / 3,
                                         .noise = 1}));
  }
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    // Weights that sum to less than 1, to just 1 and to more, and one that swamps the rest.
    constexpr std::array weights = {"0.001", "0.25", "0.5", "1", "3", "1e12"};
    Random random(seed);
    std::string csv;
    std::istringstream lines(random_csv(seed, {.rows = 4 + 2 * seed, .classes = 2 + seed / 5}));
    for (std::string line; std::getline(lines, line);) {
      csv +=
          aq::format("{},{}\n", csv.empty() ? "w" : weights.at(random.below(1 + seed % 6)), line);
    }
    tables.push_back(table_from(csv, {.row_weights = "w"}));
  }
  for (const Table& table : tables) {
    const std::vector<Prediction> at_once = bayes_leave_one_out(table, table.all_rows());
    for (Row row = 0; row < table.row_count(); ++row) {
      RowList others = table.all_rows();
      std::erase(others, row);
      const Prediction fitted = fit_bayes(table, others)->classify(Cases(table, RowList{row}))[0];
      CAPTURE(&table - tables.data(), row);
      CHECK(at_once[row].decision == fitted.decision);
      CHECK(at_once[row].confidence == Approx(fitted.confidence));
    }
  }
}

TEST_CASE("naive Bayes fails on an XOR of blobs, and solves it after decomposition") {
  const Table table = table_from(xor_csv(400));
  const RowList all = table.all_rows();
  const RowSpan train = RowSpan(all).first(200);
  const RowSpan test = RowSpan(all).last(200);
  CHECK(accuracy(*fit_bayes(table, train), table, test) < 0.7);

  for (const Decompose method : {Decompose::per_class, Decompose::cluster}) {
    const Decomposition parts = decompose(table, train, {}, {.method = method});
    CHECK(parts.class_of.size() <= 4);
    CHECK(accuracy(*fit_bayes(parts.table, train, parts.class_of), table, test) > 0.98);
  }
  CHECK(decompose(table, train, {}, {.merge = false}).class_of.size() > 8);
}

TEST_CASE("merging undoes the splits of classes that naive Bayes already separates") {
  const Table table = sample_table("iris");
  CHECK(decompose(table, table.all_rows(), {}, {.merge = false}).class_of.size() > 9);
  CHECK(decompose(table, table.all_rows()).class_of.size() == table.class_count());
}

TEST_CASE("random labels are not split, however well the clusters fit them") {
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    const Table table =
        random_table(seed, {.rows = 600, .numeric = 20, .numbers = 100, .noise = 1});
    CHECK(decompose(table, table.all_rows()).class_of.size() == table.class_count());
  }
}

TEST_CASE("every row keeps its class, and no subclass is small unless it is the whole class") {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    CAPTURE(seed);
    const Table table = random_table(seed, {.rows = 2 + seed * seed, .classes = 1 + seed % 5});
    const RowList rows = first_rows(table.row_count() / 2);
    const DecomposeOptions options{
        .method = seed % 2 == 0 ? Decompose::cluster : Decompose::per_class,
        .merge = seed % 4 == 1,
        .min_rows = 4};
    const Decomposition parts = decompose(table, rows, {}, options, {.restarts = 2});
    CHECK(std::ranges::all_of(table.all_rows(), [&](Row row) {
      return parts.class_of[parts.table.class_of(row)] == table.class_of(row);
    }));
    const std::vector<std::size_t> sizes = parts.table.class_sizes(rows);
    for (Code subclass = 0; subclass < sizes.size(); ++subclass) {
      const std::size_t whole = table.class_sizes(rows)[parts.class_of[subclass]];
      CHECK(sizes[subclass] >= std::min<std::size_t>(4, whole));
    }
  }
}

TEST_CASE("aq decompose writes cells as typed, and subclasses that other commands read") {
  const Scratch scratch;
  scratch.write("t.csv", "kind,x\nAA,01.0\nAA,2.50\nAA,3\nAa,11\nAa,12\nAA,21\nAA,22\n");
  CHECK(scratch.output("aq decompose t.csv --decision kind --method cluster --min-subclass 2") ==
        "kind,x\nAA_1,01.0\nAA_1,2.50\nAA_1,3\nAa_3,11\nAa_3,12\nAA_2,21\nAA_2,22\n");

  scratch.write("xor.csv", xor_csv(1200));
  const Outcome piped = scratch.run("aq decompose xor.csv | aq-induce -");
  CHECK(piped.status == 0);
  CHECK_THAT(piped.err, ContainsSubstring("2 classes in "));
  CHECK_THAT(piped.out, ContainsSubstring("_2  [300 of 300]"));
  CHECK((scratch.output("aq decompose xor.csv --threads 1") ==
         scratch.output("aq decompose xor.csv --threads 4")));

  CHECK(scratch.run("aq decompose xor.csv --beta 1").status == 2);
  CHECK(scratch.run("aq decompose xor.csv --method cluster --no-merge").status == 2);
}

TEST_CASE("aq-validate decomposes inside each fold, for any learner") {
  const Scratch scratch;
  scratch.write("xor.csv", xor_csv(400));
  const auto error_rate = [&](const std::string& options) {
    return std::stod(scratch.output("aq-validate xor.csv --print error-rate " + options));
  };
  CHECK(error_rate("--learner bayes") > 0.3);
  CHECK(error_rate("--learner bayes --decompose per-class") < 0.02);
  CHECK(error_rate("--learner bayes --decompose cluster") < 0.02);
  CHECK(error_rate("--learner aq --decompose per-class") < 0.02);
}

}  // namespace aq::test
