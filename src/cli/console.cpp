#define FMT_HEADER_ONLY 1
#include "cli/console.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <mutex>
#include <set>

namespace aq::cli {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

class Console {
 public:
  void print(spdlog::level::level_enum level, std::string_view text) {
    const std::scoped_lock lock(mutex_);
    erase_progress();
    if (!logger_) {
      logger_ =
          std::make_unique<spdlog::logger>("aq", std::make_shared<spdlog::sinks::stderr_sink_st>());
      logger_->set_pattern("%v");
      logger_->set_level(spdlog::level::debug);
    }
    logger_->log(level, spdlog::string_view_t(text.data(), text.size()));
  }

  void print_once(spdlog::level::level_enum level, const std::string& text) {
    std::unique_lock lock(mutex_);
    const bool is_new = said_.insert(text).second;
    lock.unlock();
    if (is_new) print(level, text);
  }

  /// Says when each stage is first reached.
  void log_stage(std::string_view program, std::string_view stage) {
    std::unique_lock lock(mutex_);
    if (!said_.emplace(stage).second) return;
    lock.unlock();
    const std::chrono::duration<double> elapsed = Clock::now() - start_;
    print(spdlog::level::debug, aq::format("{}: {:.3f} s: {}", program, elapsed.count(), stage));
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
  std::unique_ptr<spdlog::logger> logger_;
  std::set<std::string> said_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point next_progress_ = start_ + 1s;
  bool progress_shown_ = false;
};

Console& console() {
  static Console instance;
  return instance;
}

}  // namespace

Monitor console_monitor(std::string_view program, const CommonOptions& options) {
  const auto listener = [program](spdlog::level::level_enum level, std::string_view kind) {
    return [=](std::string_view text) {
      console().print_once(level, aq::format("{}: {}: {}", program, kind, text));
    };
  };
  Monitor monitor;
  monitor.on_warning = listener(spdlog::level::warn, "warning");
  if (options.quiet) return monitor;
  monitor.on_note = listener(spdlog::level::info, "note");
  const bool on_terminal = isatty(STDERR_FILENO) != 0;
  if (!on_terminal && !options.verbose) return monitor;
  monitor.on_progress = [=, &screen = console()](std::string_view stage, std::size_t done,
                                                 std::size_t total) {
    if (options.verbose) screen.log_stage(program, stage);
    if (on_terminal) screen.show_progress(stage, done, total);
  };
  return monitor;
}

void print_aside(std::string_view text) { console().print(spdlog::level::info, text); }

void print_error(std::string_view program, std::string_view text) {
  console().print(spdlog::level::err, aq::format("{}: error: {}", program, text));
}

void clear_progress() { console().clear(); }

}  // namespace aq::cli
