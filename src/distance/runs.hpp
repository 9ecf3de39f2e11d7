#pragma once

#include <algorithm>
#include <cstddef>

#include "aq/core/parallel.hpp"

namespace aq {

/// Calls `work(first, end)` for the numbers below `count`, `length` at a time, as parallel_for
/// would. The runs do not depend on the threads.
template <class Work>
void parallel_runs(std::size_t count, std::size_t length, bool worthwhile, const Work& work) {
  const auto run = [&](std::size_t i) { work(i * length, std::min(count, (i + 1) * length)); };
  parallel_for((count + length - 1) / length, run, worthwhile);
}

}  // namespace aq
