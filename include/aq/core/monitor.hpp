#pragma once

#include <cstddef>
#include <functional>
#include <stop_token>
#include <string_view>

#include "aq/core/error.hpp"

namespace aq {

/// How the library reports while it works, and how it is stopped. Any callback may be empty;
/// progress may come from several threads at once.
struct Monitor {
  using Listener = std::function<void(std::string_view)>;

  Listener on_note;     ///< A guess or a fact that the user should know.
  Listener on_warning;  ///< The result may not be what the user expects.
  Listener on_trace;    ///< One step of an algorithm.
  std::function<void(std::string_view stage, std::size_t done, std::size_t total)> on_progress;
  /// Once a stop is requested, from any thread, the work throws Cancelled at its next step.
  std::stop_token stop;

  void note(std::string_view text) const {
    if (on_note) on_note(text);
  }
  void warn(std::string_view text) const {
    if (on_warning) on_warning(text);
  }
  /// `total` is 0 where it is not known.
  void progress(std::string_view stage, std::size_t done, std::size_t total) const {
    if (on_progress) on_progress(stage, done, total);
    check_stop();
  }
  void check_stop() const {
    if (stop.stop_requested()) throw Cancelled();
  }
  /// For inner work that has nothing to report, but must still stop when asked.
  Monitor silenced() const { return {.stop = stop}; }
};

}  // namespace aq
