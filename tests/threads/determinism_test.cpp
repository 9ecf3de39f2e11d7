// The thread sanitizer runs these too, so the tables are large enough to start threads.

#include <string>

#include "support/catch.hpp"
#include "support/scratch.hpp"
#include "support/tables.hpp"

namespace aq::test {
namespace {

void check_on_any_threads(const TableShape& shape, std::initializer_list<std::string> commands) {
  const Scratch scratch;
  scratch.write("t.csv", random_csv(1, shape));
  scratch.output("aq-induce t.csv -o t.rules");
  for (const std::string& command : commands) {
    CAPTURE(command);
    CHECK((scratch.output(command + " --threads 1") == scratch.output(command + " --threads 3")));
  }
}

TEST_CASE("the same seed gives the same bytes on any threads") {
  check_on_any_threads(
      {.rows = 600, .nominal = 4, .numeric = 4, .numbers = 200},
      {"aq-induce t.csv", "aq-induce t.csv --mode compact", "aq-induce t.csv --learner lem2",
       "aq-induce t.csv --mode ensemble --seed 5", "lers-classify t.csv --rules t.rules",
       "aq-validate t.csv --seed 5 --print error-rate", "aq report t.csv --rules t.rules",
       "aq cluster t.csv --seed 5 --format csv", "aq edit t.csv", "aq weights t.csv --seed 5",
       "aq decompose t.csv --seed 5", "aq predict --train t.csv t.csv --learner knn"});
}

TEST_CASE("so it does where one table's rows are shared among threads") {
  check_on_any_threads(
      {.rows = 40'000, .nominal = 3, .numeric = 3, .numbers = 200, .noise = 0.002},
      {"aq-induce t.csv", "aq-induce t.csv --mode compact", "aq-induce t.csv --mode ensemble",
       "lers-classify t.csv --rules t.rules --append"});
}

}  // namespace
}  // namespace aq::test
