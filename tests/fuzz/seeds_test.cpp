#include <algorithm>
#include <filesystem>

#include "aq/core/format.hpp"
#include "aq/core/random.hpp"
#include "aq/table/input.hpp"
#include "fuzz/targets.hpp"
#include "support/catch.hpp"
#include "support/scratch.hpp"

namespace aq::test {
namespace {

std::vector<std::string> seeds_of(std::string_view target) {
  std::vector<std::string> seeds;
  for (const auto& file : std::filesystem::directory_iterator(
           source_path(aq::format("tests/fuzz/seeds/{}", target)))) {
    seeds.push_back(Input::of_file(file.path()).read_all(1U << 20U));
  }
  std::ranges::sort(seeds);
  return seeds;
}

/// With a few short stretches replaced by others of the same text.
std::string mutated(const std::string& seed, Random& random) {
  std::string text = seed;
  for (std::size_t edits = 1 + random.below(3); edits > 0; --edits) {
    const std::size_t from = random.below(seed.size());
    const std::string piece = seed.substr(from, random.below(5));
    const std::size_t at = random.below(text.size());
    text.replace(at, random.below(5), piece);
  }
  return text;
}

TEST_CASE("damaged files are read soundly or refused with a printable message") {
  for (const std::string_view target : fuzz_targets) {
    Random random(1);
    std::size_t accepted = 0;
    std::size_t tried = 0;
    for (const std::string& seed : seeds_of(target)) {
      for (int round = 0; round < 400; ++round, ++tried) {
        const std::string text = round == 0 ? seed : mutated(seed, random);
        CAPTURE(target, text);
        REQUIRE_NOTHROW(accepted += fuzz(target, text) ? 1 : 0);
      }
    }
    CAPTURE(target);
    CHECK(accepted > 0);
    CHECK(accepted < tried);
  }
}

}  // namespace
}  // namespace aq::test
