#include <array>
#include <string_view>

#include "aq/induce/induce.hpp"
#include "aq/rules/rule_file.hpp"
#include "induce/exact/characteristic.hpp"
#include "samples.hpp"
#include "support/catch.hpp"

using namespace aq;
using namespace aq::test;

namespace {

RowList listed(const SparseRows& cases) {
  RowList list;
  cases.for_each([&list](Row position) { list.push_back(position); });
  return list;
}

/// A trace makes LEM2 take every step by itself.
void check_against_single_steps(const Table& table) {
  const InduceOptions options = {.learner = RuleLearner::lem2};
  Monitor traced;
  traced.on_trace = [](std::string_view) {};
  CHECK((rule_file_text(induce_rules(table, table.all_rows(), options)) ==
         rule_file_text(induce_rules(table, table.all_rows(), options, traced))));
}

}  // namespace

TEST_CASE("LEM2's runs of cuts end where its single steps do") {
  constexpr std::array columns = {"XXX", "XXxn", "XDNX", "OXx"};
  constexpr std::array marks = {"", "", "?", "?*-"};
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    CAPTURE(seed);
    const SampleShape shape = {.rows = 900,
                               .columns = columns[seed % 4],
                               .many = seed % 2 == 0 ? 150U : 600U,
                               .classes = 2,
                               .marks = marks[seed / 2],
                               .is_lers = seed >= 6,
                               .noise = 0.03};
    check_against_single_steps(random_sample(seed, shape).table());
  }
}

TEST_CASE("LEM2's rules are the same where they skip the cuts that they share") {
  // Goals must be large, and rungs must hold several cases, for a rule to skip anything.
  constexpr std::array columns = {"XXXX", "XXXXxn", "XXDXNo"};
  for (std::uint64_t seed = 0; seed < columns.size(); ++seed) {
    CAPTURE(seed);
    const SampleShape shape = {.rows = 3000,
                               .columns = columns[seed],
                               .many = 300 + 200 * seed,
                               .classes = 2,
                               .marks = seed == 1 ? "?" : "",
                               .noise = 0.04};
    check_against_single_steps(random_sample(seed, shape).table());
  }
}

TEST_CASE("characteristic sets found together are those of the definition") {
  for (std::uint64_t seed = 0; seed < 63; ++seed) {
    CAPTURE(seed);
    const Table table = random_sample(seed, varied_shape(seed)).table();
    const RowList rows = table.all_rows();
    const TrainingSet cases(table, rows, seed % 2 == 0 ? 2 : 32);
    std::vector<RowList> found(cases.size());
    for_each_characteristic_set(cases, [&](RowSpan owners, const SparseRows& members) {
      for (const Row owner : owners) {
        REQUIRE(found[owner].empty());
        found[owner] = listed(members);
      }
    });
    for (Row owner = 0; owner < cases.size(); ++owner) {
      RowList expected = first_rows(cases.size());
      std::erase_if(expected, [&](Row other) { return !is_in_set_of(cases, owner, other); });
      REQUIRE(found[owner] == expected);
      REQUIRE(listed(characteristic_set(cases, owner)) == expected);
    }
  }
}
