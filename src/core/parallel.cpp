#include "aq/core/parallel.hpp"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

// Standard threads rather than oneTBB, which needs the shared C++ runtime and so doubles the
// program's start-up.

namespace aq {
namespace {

using Clock = std::chrono::steady_clock;
using Lock = std::unique_lock<std::mutex>;

/// An idle thread stays awake this long, since loops come in bursts and waking takes as long.
constexpr auto wakefulness = std::chrono::microseconds(100);

std::atomic<std::size_t> chosen_limit{0};
/// The threads that help with a loop, less the callers that wait for one.
std::atomic<std::ptrdiff_t> helping{0};

std::size_t processors() {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
  return std::max(1U, std::thread::hardware_concurrency());
}

/// Linux may start a thread on its creator's processor, and leave both there for milliseconds.
void move_away(std::thread& thread) {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return;
  cpu_set_t others = allowed;
  CPU_CLR(sched_getcpu(), &others);
  pthread_setaffinity_np(thread.native_handle(), sizeof others, &others);
  pthread_setaffinity_np(thread.native_handle(), sizeof allowed, &allowed);
}

class Loop {
 public:
  Loop(std::size_t count, LoopBody body) : count_(count), failed_at_(count), body_(body) {}

  std::size_t count() const { return count_; }
  bool has_items() const { return next_ < count_; }
  bool is_inside(const Loop* other) const {
    return outer_ == other || (outer_ != nullptr && outer_->is_inside(other));
  }

  /// Items are taken in order, so all those before a failed one still run.
  void work() {
    const Loop* const before = std::exchange(current, this);
    for (std::size_t item = next_++; item < count_; item = next_++) {
      try {
        body_(item);
      } catch (...) {
        fail(item);
      }
    }
    current = before;
  }

  void rethrow() const {
    if (failure_) std::rethrow_exception(failure_);
  }

  /// The threads at work on it beside its caller. The pool's mutex guards it.
  std::size_t helpers = 0;

 private:
  void fail(std::size_t item) {
    next_ = count_;
    const std::scoped_lock lock(mutex_);
    if (item > failed_at_) return;
    failed_at_ = item;
    failure_ = std::current_exception();
  }

  static inline thread_local const Loop* current = nullptr;

  const Loop* const outer_ = current;
  const std::size_t count_;
  std::atomic<std::size_t> next_{0};
  std::mutex mutex_;
  std::size_t failed_at_;
  std::exception_ptr failure_;
  LoopBody body_;
};

/// Threads that are started when first needed, and last as long as the process.
class Pool {
 public:
  void run(Loop& loop) {
    Lock lock(mutex_);
    open_.push_back(&loop);
    std::size_t items = 0;
    for (const Loop* other : open_) items += other->count() - 1;
    hire(std::min(items, thread_limit() - 1));
    announce();
    lock.unlock();
    loop.work();
    lock.lock();
    std::erase(open_, &loop);
    --helping;
    while (loop.helpers > 0) {
      if (!help_inside(&loop, lock)) await_news(lock);
    }
    ++helping;
  }

 private:
  void hire(std::size_t wanted) {
    try {
      for (; workers_ < wanted; ++workers_) {
        std::thread worker(&Pool::serve, this, workers_ + 1);
        move_away(worker);
        worker.detach();
      }
    } catch (const std::exception&) {
      return;  // The system has no thread to spare: the others do the work.
    }
  }

  [[noreturn]] void serve(std::size_t number) {
    for (Lock lock(mutex_);;) {
      if (number >= thread_limit() || !help_inside(nullptr, lock)) await_news(lock);
    }
  }

  /// Works on the oldest loop that has items left, if there is one. A caller that waits for its
  /// own loop joins only those inside it, since others might need a lock that it holds.
  bool help_inside(const Loop* outer, Lock& lock) {
    const auto found = std::ranges::find_if(
        open_, [outer](const Loop* loop) { return loop->has_items() && loop->is_inside(outer); });
    if (found == open_.end()) return false;
    Loop& loop = **found;
    ++loop.helpers;
    ++helping;
    lock.unlock();
    loop.work();
    lock.lock();
    --helping;
    if (--loop.helpers == 0) announce();
    return true;
  }

  void announce() {
    ++news_;
    woken_.notify_all();
  }

  void await_news(Lock& lock) {
    const auto has_news = [this, seen = news_.load()] { return news_ != seen; };
    lock.unlock();
    for (const auto until = Clock::now() + wakefulness; Clock::now() < until;) {
      if (has_news() && lock.try_lock()) return;
    }
    lock.lock();
    woken_.wait(lock, has_news);
  }

  std::mutex mutex_;
  std::condition_variable woken_;
  /// Counts the loops opened and those that their helpers have left.
  std::atomic<std::size_t> news_{0};
  std::vector<Loop*> open_;
  std::size_t workers_ = 0;
};

/// Never destroyed: its threads still wait on it while the process exits. A forked child has none
/// of them, and may have been copied with the mutex held, so it abandons the pool for a new one.
Pool& shared_pool() {
  static Pool* pool = [] {
    pthread_atfork(nullptr, nullptr, [] {
      pool = new Pool;
      helping = 0;
    });
    return new Pool;
  }();
  return *pool;
}

}  // namespace

void set_thread_limit(std::size_t threads) { chosen_limit = threads; }

std::size_t thread_limit() {
  if (chosen_limit == 0) chosen_limit = processors();
  return chosen_limit;
}

bool has_idle_thread() { return std::cmp_less(helping + 1, thread_limit()); }

void parallel_for(std::size_t count, LoopBody body, bool worthwhile) {
  if (!worthwhile || count < 2 || thread_limit() < 2) {
    for (std::size_t item = 0; item < count; ++item) body(item);
    return;
  }
  Loop loop(count, body);
  shared_pool().run(loop);
  loop.rethrow();
}

}  // namespace aq
