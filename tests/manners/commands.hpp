#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "aq/core/format.hpp"
#include "support/catch.hpp"
#include "support/scratch.hpp"

namespace aq::test {

/// A scratch folder that also has iris.rules, and runs.csv from a validation.
struct Workplace : Scratch {
  Workplace() {
    output("aq-induce iris.csv -o iris.rules && aq-validate iris.csv --format csv -o runs.csv");
  }
};

/// Runs a script that must fail, and checks that no file was changed, made or lost.
inline Outcome failure(const Scratch& scratch, const std::string& script) {
  const std::string list = "ls -A; cat out iris.csv | cksum";
  scratch.write("out", "old\n");
  const std::string before = scratch.output(list);
  Outcome outcome = scratch.run(script);
  CHECK(scratch.output(list) == before);
  return outcome;
}

/// Every command that reads a table, reading `table`, which has iris's columns.
inline std::vector<std::string> commands_reading(std::string_view table) {
  std::vector<std::string> commands = {"aq-induce",
                                       "lers-classify --rules iris.rules",
                                       "aq-validate --print error-rate",
                                       "aq export iris.rules --to text --recount",
                                       "aq report --rules iris.rules",
                                       "aq cluster --format csv",
                                       "aq edit",
                                       "aq reduct",
                                       "aq weights",
                                       "aq decompose",
                                       "aq predict iris.csv --train",
                                       "aq predict --train iris.csv"};
  for (std::string& command : commands) command += aq::format(" {}", table);
  return commands;
}

inline std::vector<std::string> every_command() {
  std::vector<std::string> commands = commands_reading("iris.csv");
  commands.emplace_back("aq compare runs.csv");
  return commands;
}

}  // namespace aq::test
