#include <algorithm>
#include <atomic>
#include <barrier>
#include <chrono>
#include <mutex>
#include <set>
#include <thread>
#include <vector>

#include "aq/core/error.hpp"
#include "aq/core/format.hpp"
#include "aq/core/parallel.hpp"
#include "aq/core/random.hpp"
#include "aq/core/rows.hpp"
#include "support/catch.hpp"

namespace aq {

TEST_CASE("nested loops visit every item once, within the thread limit") {
  set_thread_limit(3);
  std::vector<std::atomic<int>> visits(1000);
  std::atomic<int> running = 0;
  std::atomic<bool> too_many = false;
  parallel_for(10, [&](std::size_t outer) {
    parallel_for(100, [&](std::size_t inner) {
      if (++running > 3) too_many = true;
      ++visits[outer * 100 + inner];
      --running;
    });
  });
  CHECK(std::ranges::all_of(visits, [](const auto& count) { return count == 1; }));
  CHECK_FALSE(too_many);
}

TEST_CASE("a pass that finds no idle thread visits every item") {
  set_thread_limit(2);
  CHECK(has_idle_thread());
  std::barrier both(2);
  std::atomic<bool> saw_idle = false;
  std::atomic<std::size_t> visited = 0;
  parallel_for(2, [&](std::size_t) {
    both.arrive_and_wait();
    if (has_idle_thread()) saw_idle = true;
    parallel_pass(100, 7, [&](std::size_t first, std::size_t last) { visited += last - first; });
    both.arrive_and_wait();
  });
  CHECK_FALSE(saw_idle);
  CHECK(visited == 200);
  CHECK(has_idle_thread());
}

TEST_CASE("threads that an earlier loop started respect a lower limit") {
  set_thread_limit(6);
  parallel_for(6, [](std::size_t) {});
  set_thread_limit(2);
  std::mutex mutex;
  std::set<std::thread::id> threads;
  parallel_for(200, [&](std::size_t) {
    std::this_thread::sleep_for(std::chrono::microseconds(100));
    const std::scoped_lock lock(mutex);
    threads.insert(std::this_thread::get_id());
  });
  CHECK(threads.size() <= 2);
}

TEST_CASE("a program's own threads may each run loops") {
  set_thread_limit(3);
  std::atomic<std::size_t> sum = 0;
  const auto run_loops = [&sum] {
    for (int loop = 0; loop < 2000; ++loop) parallel_for(5, [&](std::size_t item) { sum += item; });
  };
  std::thread other(run_loops);
  run_loops();
  other.join();
  CHECK(sum == 40'000);
}

TEST_CASE("a loop rethrows the failure of its lowest item") {
  set_thread_limit(4);
  const auto fail_from_seven = [](std::size_t item) {
    if (item >= 7) throw DataError(std::to_string(item));
  };
  CHECK_THROWS_WITH(parallel_for(100, fail_from_seven), "7");
}

TEST_CASE("a seed and a stream fix a shuffle") {
  const auto shuffled = [](std::uint64_t seed, std::uint64_t stream) {
    RowList rows = first_rows(50);
    Random(seed, stream).shuffle(rows);
    return rows;
  };
  CHECK(shuffled(1, 2) == shuffled(1, 2));
  CHECK(shuffled(1, 2) != shuffled(2, 1));
  CHECK(std::ranges::is_permutation(shuffled(1, 2), first_rows(50)));
}

TEST_CASE("no control code reaches the terminal") {
  CHECK(printable("caf\u00e9 \x1b[2J\xff") == "caf\u00e9 \\u001b[2J\\xff");
  CHECK(cited(std::string(100, 'x')) == "'" + std::string(60, 'x') + "...'");
}

}  // namespace aq
