#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "aq/core/format.hpp"
#include "support/scratch.hpp"

namespace aq::test {

/// A scratch folder that also has iris.rules, and runs.csv from a validation.
struct Workplace : Scratch {
  Workplace() {
    output("aq-induce iris.csv -o iris.rules && aq-validate iris.csv --format csv -o runs.csv");
  }
};

/// Every command that reads a table, reading `table`, which has iris's columns.
inline std::vector<std::string> commands_reading(std::string_view table) {
  std::vector<std::string> commands = {"aq-induce",
                                       "lers-classify --rules iris.rules",
                                       "aq-validate --print error-rate",
                                       "aq export iris.rules --to text --recount",
                                       "aq report --rules iris.rules",
                                       "aq cluster --format csv",
                                       "aq edit",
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
