#include "aq/induce/reduct.hpp"

#include <algorithm>
#include <numeric>

#include "aq/core/format.hpp"
#include "induce/exact/approximation.hpp"
#include "induce/reduct/certain_cases.hpp"
#include "reference.hpp"
#include "samples.hpp"
#include "support/catch.hpp"
#include "support/scratch.hpp"

using namespace aq;
using namespace aq::test;

namespace {

using Attributes = std::vector<std::size_t>;

CaseSet case_set(RowSpan rows) {
  CaseSet cases;
  for (const Row row : rows) cases.set(row);
  return cases;
}

std::size_t certain_without(const Table& table, const Attributes& ignored) {
  std::size_t count = 0;
  for (const CaseSet& lower : approximations(table, Conflicts::certain, 1, ignored))
    count += lower.count();
  return count;
}

void check_reduction(const Table& table) {
  const Reduction reduction = find_reduct(table);
  const std::vector<CaseSet> lower = approximations(table, Conflicts::certain);
  const std::vector<CaseSet> upper = approximations(table, Conflicts::possible);
  REQUIRE(reduction.concepts.size() == table.class_count());
  for (const ConceptApproximation& one : reduction.concepts) {
    REQUIRE(case_set(one.lower) == lower[one.decision]);
    REQUIRE(case_set(one.upper) == upper[one.decision]);
    REQUIRE(std::ranges::is_sorted(one.upper));
  }
  const std::size_t certain = certain_without(table, {});
  REQUIRE(reduction.certain_rows == certain);

  Attributes dropped(table.attribute_count());
  std::ranges::iota(dropped, 0);
  std::erase_if(dropped,
                [&](std::size_t one) { return std::ranges::contains(reduction.reduct, one); });
  REQUIRE(certain_without(table, dropped) >= certain);
  Attributes core;
  for (const std::size_t attribute : reduction.reduct) {
    dropped.push_back(attribute);
    REQUIRE(certain_without(table, dropped) < certain);
    dropped.pop_back();
    if (certain_without(table, {attribute}) < certain) core.push_back(attribute);
  }
  REQUIRE(reduction.core == core);
}

}  // namespace

TEST_CASE("approximations, core and reduct are those of their definitions") {
  constexpr std::array columns = {"nnnnnnn", "xnoxnx", "Nnxnn", "nX", "nnnnnnnnnnn"};
  for (std::uint64_t seed = 0; seed < 105; ++seed) {
    SampleShape shape = varied_shape(seed);
    shape.columns = columns[seed % columns.size()];
    shape.rows = shape.rows / 2 + 4;
    CAPTURE(seed, shape.columns, shape.marks);
    check_reduction(random_sample(seed, shape).table());
  }
}

TEST_CASE("the certain cases of a table too large for one index are its lower approximations") {
  const auto* const columns = GENERATE("nnnnnnnnnnn", "XNnnn", "Xxxon");
  const Table table = random_sample(1, {.rows = 12'000,
                                        .columns = columns,
                                        .many = 300,
                                        .classes = 3,
                                        .marks = "?*-",
                                        .is_lers = true,
                                        .noise = 0.01})
                          .table();
  const RowList rows = table.all_rows();
  const TrainingSet cases(table, rows);
  const Approximations lower(cases, Conflicts::certain);
  std::size_t certain = 0;
  for (std::size_t i = 0; i < cases.concepts().size(); ++i) certain += lower.goal(i).count();
  CAPTURE(columns);
  CHECK((certain > 0 && certain < rows.size()));
  CHECK(count_certain_cases(cases, first_rows(cases.attribute_count()), {}) == certain);
}

TEST_CASE("the Flu table has the published core and reduct") {
  const Scratch scratch;
  CHECK_THAT(
      scratch.output("aq reduct flu.csv"),
      ContainsSubstring("Lower approximation: 4 cases {1, 2, 4, 5}\n") &&
          ContainsSubstring("Quality of approximation: 1.0000 (7 of 7 cases)\n"
                            "Core: 2 of 4 attributes {Temperature, Weakness}\n"
                            "Reduct: 3 of 4 attributes {Temperature, Headache, Weakness}\n"));
  CHECK_THAT(scratch.output("aq reduct flu.csv --format json | tr -d ' \\n'"),
             ContainsSubstring(R"("quality":1.0,"core":["Temperature","Weakness"],)"
                               R"("reduct":["Temperature","Headache","Weakness"])") &&
                 ContainsSubstring(R"({"class":"no","rows":3,"lower":[3,6,7],"upper":[3,6,7]})"));
}

TEST_CASE("the reduced table has the decision last, and keeps LERS's missing values") {
  const Scratch scratch;
  scratch.write("t.csv", "c,a,b,e\nyes,u,p,k\nno,v,p,k\nno,v,q,k\nyes,u,q,k\n");
  CHECK(scratch.output("aq reduct t.csv --decision c --format table") ==
        "a,c\nu,yes\nv,no\nv,no\nu,yes\n");
  CHECK_THAT(scratch.output("aq reduct t.csv --decision c --format table | aq-induce -"),
             ContainsSubstring("IF a = u THEN c = yes"));

  scratch.write("t.d", "[ a b e d ]\nu p k yes\n* q k yes\nv p k no\nw r k no\n");
  CHECK_THAT(scratch.output("aq reduct t.d --format table | aq reduct -"),
             ContainsSubstring("Reduct: 2 of 2 attributes {a, b}"));
}

TEST_CASE("a table whose attributes settle no case has an empty reduct") {
  const Scratch scratch;
  scratch.write("t.csv", "a,c\nu,yes\nu,no\nv,yes\nv,no\n");
  CHECK_THAT(scratch.output("aq reduct t.csv"),
             ContainsSubstring("0.0000 (0 of 4 cases)") &&
                 ContainsSubstring("Reduct: 0 of 1 attribute {}"));
  CHECK_THAT(scratch.run("aq reduct t.csv --format table").err, ContainsSubstring("is empty"));
}
