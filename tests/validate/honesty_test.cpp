// What keeps an estimate from flattering: groups, times, and the note on leaks.

#include <algorithm>
#include <set>

#include "aq/table/read.hpp"
#include "aq/validate/leak.hpp"
#include "aq/validate/validation.hpp"
#include "support/tables.hpp"
#include "validate/running.hpp"

namespace aq {
namespace {

/// Patients with 1 to 7 visits. Each has an outcome of their own, which their height gives away.
std::string visits(std::size_t patients) {
  Random random(1);
  std::string csv = "patient_id,day,height,outcome\n";
  for (std::size_t patient = 0; patient < patients; ++patient) {
    const std::size_t first_day = random.below(60);
    const std::size_t height = random.below(100'000);
    const char* const outcome = random.below(5) < 2 ? "yes" : "no";
    for (std::size_t visit = 0; visit <= patient % 7; ++visit) {
      csv += aq::format("{},{},{},{}\n", 1000 + patient, first_day + 3 * visit, height, outcome);
    }
  }
  return csv;
}

std::set<Code> groups_of(const Table& table, RowSpan rows) {
  std::set<Code> groups;
  for (const Row row : rows) groups.insert(table.groups()[row]);
  return groups;
}

/// The class is noise. `extra` makes the first cell of a row from its class.
Table noisy_table(std::size_t rows, std::size_t in_hundred, auto extra) {
  Random random(2);
  std::string csv = "extra,x,y,class\n";
  for (std::size_t row = 0; row < rows; ++row) {
    const bool yes = random.below(100) < in_hundred;
    const std::string cell = extra(yes, random);
    const std::size_t x = random.below(50);
    csv += aq::format("{},{},{},{}\n", cell, x, random.below(9), yes ? "yes" : "no");
  }
  return test::table_from(csv);
}

}  // namespace

TEST_CASE("a group is never both trained on and tested, and the parts are even") {
  const Table table = parse_table(visits(200), {.group = "patient_id"});
  const Method method = GENERATE(Method::kfold, Method::holdout, Method::leave_one_out);
  const Plan plan =
      draw_plan(table, {.method = method, .repeats = method == Method::leave_one_out ? 1U : 2U});
  if (plan.partitions.size() == 2) CHECK(plan.partitions[0] != plan.partitions[1]);
  const std::vector<std::size_t> totals = table.class_sizes(table.all_rows());
  for (const Fold fold : tested_folds(plan.partitions[0])) {
    const Split split = fold_split(table, plan.partitions[0], fold);
    CHECK(groups_of(table, split.train).size() + groups_of(table, split.test).size() == 200);
    if (method == Method::leave_one_out) continue;
    for (const Code code : {0, 1}) {
      const double even = static_cast<double>(totals[code]) / (method == Method::kfold ? 10 : 3);
      CHECK(table.class_sizes(split.test)[code] == Approx(even).margin(4));
    }
  }
}

TEST_CASE("copies of a row within its group do not narrow the interval") {
  const auto width = [](int copies) {
    Random random(3);
    std::string csv = "patient,x,class\n";
    for (int patient = 0; patient < 200; ++patient) {
      const std::size_t x = random.below(1000);
      const std::string row =
          aq::format("p{},{},{}\n", patient, x, random.below(2) == 0 ? "a" : "b");
      for (int copy = 0; copy < copies; ++copy) csv += row;
    }
    const Table table = parse_table(csv, {.group = "patient"});
    const FoldSummary summary =
        summarise(validate(table, draw_plan(table, {}), {.learner = Learner::knn}).folds);
    return summary.high - summary.low;
  };
  CHECK(width(4) == Approx(width(1)).epsilon(0.02));
}

TEST_CASE("no fold is empty, however unequal the groups") {
  std::string csv = "site,x,class\nb,1,p\nc,2,q\n";
  for (int row = 0; row < 1200; ++row)
    csv += aq::format("a,{},{}\n", row % 9, row % 2 == 0 ? "p" : "q");
  const Table table = parse_table(csv, {.group = "site"});
  CHECK(tested_folds(draw_plan(table, {}).partitions[0]).size() == 3);
  const Partition held =
      draw_plan(table, {.method = Method::holdout, .test_share = 0.99}).partitions[0];
  CHECK(std::set(held.begin(), held.end()).size() == 2);
  CHECK_THROWS_WITH(draw_plan(table, {.method = Method::kfold}),
                    ContainsSubstring("3 groups of 'site'"));
}

TEST_CASE("by time, every training row is earlier than every tested row") {
  const bool grouped = GENERATE(false, true);
  ReadOptions read{.time = "day"};
  if (grouped) read.group = "patient_id";
  const Table table = parse_table(visits(200), read);
  const Method method = GENERATE(Method::kfold, Method::holdout);
  const Partition partition = draw_plan(table, {.method = method, .folds = 4}).partitions.at(0);
  CHECK(tested_folds(partition).size() == (method == Method::kfold ? 4 : 1));
  const auto time_of = [&](Row row) { return table.times()[row]; };
  for (const Fold fold : tested_folds(partition)) {
    const Split split = fold_split(table, partition, fold);
    CHECK(time_of(std::ranges::max(split.train, {}, time_of)) <
          time_of(std::ranges::min(split.test, {}, time_of)));
    CHECK(split.test.size() ==
          Approx(table.row_count() / (method == Method::kfold ? 5 : 3)).margin(40));
    const std::set<Code> known = grouped ? groups_of(table, split.train) : std::set<Code>();
    CHECK((!grouped || std::ranges::none_of(split.test, [&](Row row) {
      return known.contains(table.groups()[row]);
    })));
  }
}

TEST_CASE("validation keeps the rows of a left-out ID together, and says so") {
  const Scratch scratch;
  scratch.write("visits.csv", visits(200));
  const std::string run = "aq-validate visits.csv --learner knn --ignore day --print error-rate";
  const test::Outcome found = scratch.run(run);
  CHECK_THAT(found.err, ContainsSubstring("same 'patient_id' are kept together"));
  CHECK(std::stod(found.out) > 0.35);
  CHECK(found.out == scratch.output(run + " --group patient_id"));

  scratch.output("tail -n +2 visits.csv | awk '{ print NR % 2 }' > folds");
  CHECK_THAT(scratch.run(run + " --folds-file folds").err,
             ContainsSubstring("warning: the given folds part"));
}

TEST_CASE("groups and times that cannot be followed are refused") {
  const Scratch scratch;
  scratch.write("visits.csv", visits(50));
  scratch.output("tail -n +2 visits.csv | awk '{ print NR % 2 }' > folds");
  const std::string run = "aq-validate visits.csv ";
  check_refused(scratch, run + "--group patient_id --folds-file folds", 1, "part row 3");
  check_refused(scratch, run + "--time day --folds-file folds", 1, "no row is earlier");
  check_refused(scratch, run + "--time day --repeats 2", 2, "applies only");
  check_refused(scratch, run + "--time day --method loo", 2, "applies only");
  check_refused(scratch, run + "--time day --folds 150", 2, "'day' has only");
  CHECK_THAT(scratch.output(run + "--time day"),
             ContainsSubstring("10 periods, trained on rows earlier in 'day'"));
}

TEST_CASE("an attribute that alone decides a noisy table is a possible leak") {
  const auto status = [](bool yes, Random& random) {
    return yes == (random.below(50) > 0) ? "closed" : "open";
  };
  const auto recovered = [](bool yes, Random& random) {
    return std::to_string(yes ? 1 + random.below(9999) : 0);
  };
  const auto boat = [](bool yes, Random& random) {
    return yes ? std::to_string(random.below(12)) : "?";
  };
  const auto hint = [](bool yes, Random& random) {
    return yes == (random.below(6) > 0) ? "a" : "b";
  };
  CHECK(find_possible_leak(noisy_table(500, 40, status)).value().attribute == 0);
  CHECK(find_possible_leak(noisy_table(20'000, 3, recovered)).value().attribute == 0);
  CHECK(find_possible_leak(noisy_table(300, 30, boat)).value().attribute == 0);
  CHECK_FALSE(find_possible_leak(noisy_table(500, 40, hint)));
  for (const char* clean : {"iris", "vote", "flu", "diabetes"}) {
    CHECK_FALSE(find_possible_leak(test::sample_table(clean)));
  }
  CHECK_THAT(Scratch()
                 .run(R"(awk -F, '{ print (NR == 1 ? "drug" : $NF ~ /pos/) "," $0 }' diabetes.csv |
                              aq-validate - --learner bayes)")
                 .err,
             ContainsSubstring("'drug' is a possible leak"));
}

}  // namespace aq
