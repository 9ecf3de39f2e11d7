#include "aq/core/parallel.hpp"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

// Standard threads rather than oneTBB, which needs the shared C++ runtime and so doubles the
// program's start-up.

namespace aq {
namespace {

std::atomic<std::size_t> chosen_limit{0};
/// Threads at work beyond the caller's; a thread that only waits for others does not count.
std::atomic<std::ptrdiff_t> extra_threads{0};

std::size_t processors() {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
  return std::max(1U, std::thread::hardware_concurrency());
}

bool claim_thread() {
  const auto most = static_cast<std::ptrdiff_t>(thread_limit()) - 1;
  std::ptrdiff_t busy = extra_threads.load();
  while (busy < most) {
    if (extra_threads.compare_exchange_weak(busy, busy + 1)) return true;
  }
  return false;
}

class Loop {
 public:
  Loop(std::size_t count, const std::function<void(std::size_t)>& body)
      : count_(count), failed_at_(count), body_(body) {}

  void run() {
    do recruit();
    while (step());
    leave();
    helpers_.clear();
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  /// Items are taken in order, so all those before a failed one still run.
  bool step() {
    const std::size_t item = next_++;
    if (item >= count_) return false;
    try {
      body_(item);
    } catch (...) {
      next_ = count_;
      const std::scoped_lock lock(mutex_);
      if (item < failed_at_) {
        failed_at_ = item;
        failure_ = std::current_exception();
      }
    }
    return true;
  }

  void recruit() {
    while (next_ + working_ < count_ && claim_thread()) {
      ++working_;
      try {
        helpers_.emplace_back([this] {
          while (step()) continue;
          leave();
        });
      } catch (const std::exception&) {
        leave();  // The system has no thread to spare: the others do the work.
        return;
      }
    }
  }

  /// The last to leave hands its place back to the caller.
  void leave() {
    if (--working_ > 0) --extra_threads;
  }

  const std::size_t count_;
  std::atomic<std::size_t> next_{0};
  std::atomic<std::size_t> working_{1};
  std::mutex mutex_;
  std::size_t failed_at_;
  std::exception_ptr failure_;
  const std::function<void(std::size_t)>& body_;
  std::vector<std::jthread> helpers_;
};

}  // namespace

void set_thread_limit(std::size_t threads) { chosen_limit = threads; }

std::size_t thread_limit() {
  if (chosen_limit == 0) chosen_limit = processors();
  return chosen_limit;
}

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body,
                  bool worthwhile) {
  if (worthwhile && count > 1 && thread_limit() > 1) return Loop(count, body).run();
  for (std::size_t item = 0; item < count; ++item) body(item);
}

}  // namespace aq
