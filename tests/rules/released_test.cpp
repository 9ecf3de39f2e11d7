#include <sstream>

#include "support/catch.hpp"
#include "support/scratch.hpp"

namespace aq::test {
namespace {

TEST_CASE_METHOD(Scratch, "files of version 0.1 give the classes that they gave") {
  output("cp '" + source_path("tests/rules/released") + "'/* .");
  std::istringstream lines(read("classes.txt"));
  std::string expected;
  std::string command;
  std::size_t checked = 0;
  const auto classes = [&](const std::string& script) {
    return output(script + " -q | cut -d, -f2 | cksum | tr ' ' - | tr -d '\n'");
  };
  for (; lines >> expected && std::getline(lines, command); ++checked) {
    CAPTURE(command);
    CHECK(classes(command) == expected);
    // They also survive being written again.
    const std::size_t rules = command.find(" --rules ");
    if (rules == std::string::npos || command.rfind(" --") != rules) continue;
    CHECK(classes("aq export" + command.substr(rules + 8) + " |" + command.substr(0, rules)) ==
          expected);
  }
  CHECK(checked == 12);
  CHECK_THAT(run("lers-classify iris.csv --rules target.txt").err,
             ContainsSubstring("(0 of 150 rows)"));
}

}  // namespace
}  // namespace aq::test
