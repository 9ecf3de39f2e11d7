#pragma once

#include <cstdlib>
#include <iostream>
#include <string_view>

#include "support/catch.hpp"

namespace aq::test {

/// For a test that lacks a tool: `return skip(...)` before it checks anything. ctest lists it as
/// skipped. CI installs every tool, so there it fails.
inline void skip(std::string_view reason) {
  if (std::getenv("CI") != nullptr) FAIL("CI may skip nothing, but " << reason);
  std::cout << "SKIPPED: " << reason << '\n';
}

}  // namespace aq::test
