#pragma once

#include "cli/options.hpp"

namespace aq::cli {

/// Finds, before any work, an input that cannot be read, standard input that is named twice or is a
/// terminal, and an output that would replace another of the command's files.
void check_files(const Options& options);

}  // namespace aq::cli
