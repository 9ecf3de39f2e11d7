#pragma once

#include <array>
#include <string_view>

namespace aq::test {

/// Each has a folder under seeds/.
inline constexpr std::array<std::string_view, 4> fuzz_targets = {"csv", "arff", "lers", "rules"};

/// Gives `text` to the target's parser, and returns whether it was accepted. Throws
/// std::logic_error if what was accepted does not hold together.
bool fuzz(std::string_view target, std::string_view text);

}  // namespace aq::test
