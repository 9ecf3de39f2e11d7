#pragma once

#include "aq/induce/induce.hpp"
#include "cli/options.hpp"

namespace aq::cli {

/// The options of the rule learners, but for `--learner` and `--seed`, which a command shares with
/// its other steps. Starts help sections of its own.
void define_induce_options(Options& options, InduceOptions& induce);

}  // namespace aq::cli
