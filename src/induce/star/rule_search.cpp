#include "induce/star/rule_search.hpp"

#include <algorithm>
#include <atomic>

#include "aq/core/parallel.hpp"

namespace aq {

void for_each_search(const TrainingSet& cases, std::size_t maxstar, std::size_t count,
                     const std::function<void(std::size_t, RuleSearch&)>& use, bool in_parallel) {
  std::atomic<std::size_t> next = 0;
  parallel_for(in_parallel ? std::min(count, thread_limit()) : 1, [&](std::size_t) {
    if (next >= count) return;
    RuleSearch search = {{cases, maxstar}, Refiner(cases)};
    try {
      for (std::size_t item = next++; item < count; item = next++) use(item, search);
    } catch (...) {
      next = count;
      throw;
    }
  });
}

}  // namespace aq
