// A column that training and new rows write in different units.

#include "manners/commands.hpp"

namespace aq::test {
namespace {

/// Rates from 2% to 60% as whole.csv (12), signs.csv (12%) and fractions.csv (0.12), and days as
/// dates.csv and serials.csv. Each has its rules in a file beside it.
struct UnitPlace : Scratch {
  UnitPlace() {
    add("whole", [](int step) { return aq::format("{}", 2 * step); });
    add("signs", [](int step) { return aq::format("{}%", 2 * step); });
    add("fractions", [](int step) { return aq::format("0.{:02}", 2 * step); });
    add("dates", [](int step) { return aq::format("2024-01-{:02}", step); });
    add("serials", [](int step) { return aq::format("{}", 45291 + step); });
  }

  void add(const std::string& name, std::string (*cell)(int)) const {
    std::string text = "x,class\n";
    for (int step = 1; step <= 30; ++step) text += cell(step) + (step > 10 ? ",high\n" : ",low\n");
    write(name + ".csv", text);
    output(aq::format("aq-induce {0}.csv -o {0}.rules", name));
  }
};

std::vector<std::string> commands_applying(std::string_view trained, std::string_view rows) {
  return {aq::format("lers-classify --rules {}.rules {}.csv", trained, rows),
          aq::format("aq report --rules {}.rules {}.csv", trained, rows),
          aq::format("aq export {}.rules --recount {}.csv", trained, rows),
          aq::format("aq predict --train {}.csv {}.csv", trained, rows)};
}

TEST_CASE("every command refuses a column in another unit than in training") {
  const UnitPlace place;
  for (const auto& [trained, rows, cause] : std::vector<std::array<std::string, 3>>{
           {"signs", "fractions", "training had per cent signs, up to 60%"},
           {"fractions", "signs", "it has per cent signs, but training had none"},
           {"dates", "serials", "'45292' is a number, but training had dates"},
           {"serials", "dates", "'2024-01-01' is a date, but training had numbers"}}) {
    for (const std::string& command : commands_applying(trained, rows)) {
      CAPTURE(command);
      const Outcome outcome = place.run(command);
      CHECK(outcome.status == 1);
      CHECK_THAT(outcome.err, ContainsSubstring("column 'x': " + cause));
      CHECK(outcome.out.find("high") == std::string::npos);
    }
  }
}

TEST_CASE("12 and 12% give the same rules and the same predictions") {
  const UnitPlace place;
  CHECK(place.run("diff whole.rules signs.rules | grep '^[<>]'").out == "> percent x up to 60\n");
  for (const auto& [trained, rows] : {std::pair("whole", "signs"), {"signs", "whole"}}) {
    const std::vector<std::string> alike = commands_applying(trained, trained);
    const std::vector<std::string> mixed = commands_applying(trained, rows);
    for (const std::size_t i : {0, 2, 3}) CHECK(place.output(mixed[i]) == place.output(alike[i]));
  }
}

TEST_CASE("the record of per cent signs survives export, or its loss is said") {
  const UnitPlace place;
  CHECK_THAT(place.output("aq export signs.rules"), ContainsSubstring("\npercent x up to 60\n"));
  CHECK_THAT(place.output("aq export signs.rules --to json"), ContainsSubstring("\"percent\": 60"));
  CHECK_THAT(place.run("aq export signs.rules --to lers").err,
             ContainsSubstring("per cent signs are lost"));
  const Outcome lers = place.run("aq export fractions.rules --to lers | lers-classify signs.csv");
  CHECK(lers.status == 0);
  CHECK_THAT(lers.err, ContainsSubstring("may be fractions"));
  CHECK_THAT(place.run("sed 's/^percent x/percent y/' signs.rules | aq export -").err,
             ContainsSubstring("'y' needs a line"));
  CHECK(place.run("lers-classify --rules whole.rules --rules signs.rules fractions.csv").status ==
        1);
}

}  // namespace
}  // namespace aq::test
