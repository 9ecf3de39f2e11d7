#include "calls.hpp"

#include <pthread.h>

#include <chrono>
#include <cstdlib>
#include <future>
#include <mutex>
#include <set>
#include <string>

#include "aq/core/parallel.hpp"

namespace aq::python {
namespace {

/// Calls a function of aqlers._messages.
nb::object tell(const char* function, const std::string& text) {
  return nb::module_::import_("aqlers._messages")
      .attr(function)(nb::steal(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace")));
}

/// Keeps what any thread says until the one with the GIL can pass it on.
class Mailbox {
 public:
  Monitor monitor(bool traces) {
    Monitor monitor{.on_note = listener("note", false), .on_warning = listener("warn", false)};
    if (traces) monitor.on_trace = listener("trace", true);
    return monitor;
  }

  void deliver() {
    std::unique_lock lock(mutex_);
    const auto letters = std::exchange(letters_, {});
    lock.unlock();
    for (const auto& [function, text] : letters) tell(function, text);
  }

 private:
  Monitor::Listener listener(const char* function, bool repeats) {
    return [=, this](std::string_view text) {
      const std::scoped_lock lock(mutex_);
      if (repeats || said_.emplace(text).second) letters_.emplace_back(function, text);
    };
  }

  std::mutex mutex_;
  std::vector<std::pair<const char*, std::string>> letters_;
  std::set<std::string> said_;
};

/// The library's limit is the whole process's, and may be set only while it is idle. The GIL guards
/// the count.
class ThreadLimit {
 public:
  explicit ThreadLimit(std::size_t threads) {
    [[maybe_unused]] static const int forgotten_by_children =
        pthread_atfork(nullptr, nullptr, [] { calls = 0; });
    if (calls++ > 0) return;
    const char* const allowed = threads == 0 ? std::getenv("OMP_NUM_THREADS") : nullptr;
    set_thread_limit(allowed == nullptr ? threads : std::strtoul(allowed, nullptr, 10));
  }
  ThreadLimit(const ThreadLimit&) = delete;
  ThreadLimit& operator=(const ThreadLimit&) = delete;
  ~ThreadLimit() { --calls; }

 private:
  static inline int calls = 0;
};

/// Python runs signal handlers only on its main thread, so that one waits and another works.
void await(std::future<void>& done, std::stop_source& stop, Mailbox& mailbox) {
  const auto is_done_within = [&done](std::chrono::milliseconds time) {
    const nb::gil_scoped_release released;
    return done.wait_for(time) == std::future_status::ready;
  };
  constexpr std::chrono::milliseconds patience(50);
  try {
    while (!is_done_within(patience)) {
      if (PyErr_CheckSignals() != 0) throw nb::python_error();
      mailbox.deliver();
    }
  } catch (...) {
    stop.request_stop();
    while (!is_done_within(patience)) {
    }
    throw;
  }
}

}  // namespace

void run(const Call& call, const std::function<void(const Monitor&)>& work) {
  const ThreadLimit limit(call.threads);
  Mailbox mailbox;
  std::stop_source stop;
  Monitor monitor = mailbox.monitor(call.traces);
  monitor.stop = stop.get_token();
  std::future<void> done = std::async(call.is_brief ? std::launch::deferred : std::launch::async,
                                      [&] { work(monitor); });
  if (call.is_brief) {
    const nb::gil_scoped_release released;
    done.wait();
  } else {
    await(done, stop, mailbox);
  }
  mailbox.deliver();
  done.get();
}

void translate_errors() {
  nb::register_exception_translator([](const std::exception_ptr& thrown, void*) {
    try {
      std::rethrow_exception(thrown);
    } catch (const Error& error) {
      const bool is_io = dynamic_cast<const IoError*>(&error) != nullptr;
      PyErr_SetObject(is_io ? PyExc_OSError : PyExc_ValueError,
                      tell("reworded", error.what()).ptr());
    }
  });
}

}  // namespace aq::python
