#pragma once

#include <string>
#include <string_view>

#include "aq/core/monitor.hpp"
#include "cli/commands/command.hpp"

// Standard error: notes, warnings, progress and the final error.

namespace aq::cli {

/// A monitor that prints. It says each note or warning once, and shows progress only on a terminal
/// and after the first second. Its trace is off.
Monitor console_monitor(std::string_view program, const CommonOptions& options);

/// The monitor, with one more note once a stage has run for some seconds and is far from its end:
/// an estimate of the time left, and then `advice`, if any.
Monitor with_forecast(Monitor monitor, std::string advice);

/// Prints a line as it is, whatever the verbosity: a trace, or a summary beside the results.
void print_aside(std::string_view text);

void print_error(std::string_view program, std::string_view text);

/// Erases the progress line, before anything else is written to the terminal.
void clear_progress();

}  // namespace aq::cli
