#include "cli/io/console.hpp"

#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <memory>
#include <mutex>
#include <optional>
#include <set>

namespace aq::cli {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

class Console {
 public:
  void print(std::string_view text) {
    const std::scoped_lock lock(mutex_);
    erase_progress();
    const std::string line = aq::format("{}\n", text);
    std::fwrite(line.data(), 1, line.size(), stderr);
  }

  void print_once(const std::string& text) {
    std::unique_lock lock(mutex_);
    const bool is_new = said_.insert(text).second;
    lock.unlock();
    if (is_new) print(text);
  }

  /// Says when each stage is first reached.
  void log_stage(std::string_view program, std::string_view stage) {
    std::unique_lock lock(mutex_);
    if (!said_.emplace(stage).second) return;
    lock.unlock();
    const std::chrono::duration<double> elapsed = Clock::now() - start_;
    print(aq::format("{}: {:.3f} s: {}", program, elapsed.count(), stage));
  }

  void show_progress(std::string_view stage, std::size_t done, std::size_t total) {
    const auto now = Clock::now();
    const std::scoped_lock lock(mutex_);
    if (now < next_progress_) return;
    next_progress_ = now + 100ms;
    const std::string amount =
        total == 0 ? aq::format("{}", done) : aq::format("{}%", 100 * done / total);
    std::fputs(aq::format("\r{}: {}\x1b[K", stage, amount).c_str(), stderr);
    progress_shown_ = true;
  }

  void clear() {
    const std::scoped_lock lock(mutex_);
    erase_progress();
  }

 private:
  void erase_progress() {
    if (progress_shown_) std::fputs("\r\x1b[K", stderr);
    progress_shown_ = false;
  }

  std::mutex mutex_;
  std::set<std::string> said_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point next_progress_ = start_ + 1s;
  bool progress_shown_ = false;
};

/// Estimates the time that a stage has left from its latest rate, since a cover slows as it goes.
class Forecast {
 public:
  using Seconds = std::chrono::duration<double>;

  /// Empty but for one call at most.
  std::optional<Seconds> observe(std::string_view stage, std::size_t done, std::size_t total) {
    const auto now = Clock::now();
    const std::scoped_lock lock(mutex_);
    if (given_ || done >= total) return std::nullopt;
    if (stage != stage_) {
      stage_ = stage;
      start_ = since_ = now;
      done_ = done;
    }
    if (now - since_ < 1500ms || done <= done_) return std::nullopt;
    const Seconds left = Seconds(now - since_) * (total - done) / (done - done_);
    given_ = now - start_ >= 3s && left >= 10s;
    since_ = now;
    done_ = done;
    return given_ ? std::optional(left) : std::nullopt;
  }

 private:
  std::mutex mutex_;
  std::string stage_;
  Clock::time_point start_;
  Clock::time_point since_;
  std::size_t done_ = 0;
  bool given_ = false;
};

std::string duration_text(Forecast::Seconds time) {
  if (time < 100s) return aq::format("{:.0f} seconds", time / 1s);
  return time < 100min ? aq::format("{:.0f} minutes", time / 1min)
                       : aq::format("{:.0f} hours", time / 1h);
}

Console& console() {
  static Console instance;
  return instance;
}

}  // namespace

Monitor console_monitor(std::string_view program, const CommonOptions& options) {
  const auto listener = [program](std::string_view kind) {
    return [=](std::string_view text) {
      console().print_once(aq::format("{}: {}: {}", program, kind, text));
    };
  };
  Monitor monitor;
  monitor.on_warning = listener("warning");
  if (options.quiet) return monitor;
  monitor.on_note = listener("note");
  const bool on_terminal = isatty(STDERR_FILENO) != 0;
  if (!on_terminal && !options.verbose) return monitor;
  monitor.on_progress = [=, &screen = console()](std::string_view stage, std::size_t done,
                                                 std::size_t total) {
    if (options.verbose) screen.log_stage(program, stage);
    if (on_terminal) screen.show_progress(stage, done, total);
  };
  return monitor;
}

Monitor with_forecast(Monitor monitor, std::string advice) {
  if (!monitor.on_note) return monitor;
  monitor.on_progress = [outer = monitor, advice = std::move(advice),
                         forecast = std::make_shared<Forecast>()](
                            std::string_view stage, std::size_t done, std::size_t total) {
    outer.progress(stage, done, total);
    if (const auto left = forecast->observe(stage, done, total)) {
      outer.note(aq::format("{} will take about {} more at this rate{}{}", stage,
                            duration_text(*left), advice.empty() ? "" : "; ", advice));
    }
  };
  return monitor;
}

void print_aside(std::string_view text) { console().print(text); }

void print_error(std::string_view program, std::string_view text) {
  console().print(aq::format("{}: error: {}", program, text));
}

void clear_progress() { console().clear(); }

}  // namespace aq::cli
