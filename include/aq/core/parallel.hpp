#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>

namespace aq {

/// Caps the threads at work in the library, the caller's included; 0 means one for each processor.
/// Call it while no loop is running.
void set_thread_limit(std::size_t threads);
std::size_t thread_limit();
/// Whether a loop that started now would be likely to get help.
bool has_idle_thread();

/// Borrows a function of an index, which takes less to build and to compile than a std::function.
class LoopBody {
 public:
  template <std::invocable<std::size_t> Body>
  LoopBody(const Body& body)
      : body_(&body),
        call_([](const void* own, std::size_t i) { (*static_cast<const Body*>(own))(i); }) {}

  void operator()(std::size_t i) const { call_(body_, i); }

 private:
  const void* body_;
  void (*call_)(const void*, std::size_t);
};

/// Calls `body(i)` for each i below `count`, in no fixed order. Loops may nest: an inner one gets
/// the threads that the outer has no more use for. Of several exceptions, the lowest i's is
/// rethrown. Waking a thread takes about 50 microseconds, and one microsecond if it has just left
/// another loop: pass `worthwhile = false` for small work. A forked child may go on using
/// loops, if it was not forked from inside one.
void parallel_for(std::size_t count, LoopBody body, bool worthwhile = true);

/// Calls `body(first, last)` for each run of `length` items below `count`; the last may be shorter.
/// The runs do not depend on the threads.
template <class Body>
void parallel_for_runs(std::size_t count, std::size_t length, bool worthwhile, const Body& body) {
  const auto run = [&](std::size_t i) { body(i * length, std::min(count, (i + 1) * length)); };
  parallel_for((count + length - 1) / length, run, worthwhile);
}

/// The same for light, even work that is repeated. A thread takes one stretch of runs, and mostly
/// the same next time: moving memory between processors can cost more than a pass over it.
template <class Body>
void parallel_pass(std::size_t count, std::size_t length, const Body& body) {
  if (count <= length) return body(std::size_t{0}, count);
  const std::size_t runs = (count + length - 1) / length;
  const std::size_t stretches = std::min(runs, thread_limit());
  const auto pass = [&](std::size_t stretch) {
    for (std::size_t run = stretch * runs / stretches; run < (stretch + 1) * runs / stretches;
         ++run) {
      body(run * length, std::min(count, (run + 1) * length));
    }
  };
  // The pass would be over before a busy thread came, and offering it takes a lock.
  parallel_for(stretches, pass, has_idle_thread());
}

}  // namespace aq
