#pragma once

#include "cli/options/options.hpp"

namespace aq::cli {

/// Finds, before any work, an input that cannot be read, a standard stream that is named twice,
/// piped input that is a terminal, and an output that would replace another of the command's files.
void check_files(const Options& options);

}  // namespace aq::cli
