#pragma once

#include <string>
#include <string_view>

#include "aq/core/format.hpp"
#include "support/catch.hpp"
#include "support/scratch.hpp"

namespace aq {

using test::Scratch;

/// The value of a Python expression in `j`, the JSON that `command` writes.
inline std::string from_json(const Scratch& scratch, std::string_view command,
                             std::string_view expression) {
  return scratch.output(
      aq::format("{} --format json | python3 -c \"import json, sys; j = json.load(sys.stdin); "
                 "print({}, end='')\"",
                 command, expression));
}

inline void check_refused(const Scratch& scratch, const std::string& command, int status,
                          const std::string& cause) {
  INFO(command);
  const test::Outcome outcome = scratch.run(command);
  CHECK(outcome.status == status);
  CHECK(outcome.out.empty());
  CHECK_THAT(outcome.err, ContainsSubstring(cause));
}

}  // namespace aq
