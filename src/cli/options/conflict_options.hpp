#pragma once

#include "aq/induce/induce.hpp"
#include "cli/options/options.hpp"

namespace aq::cli {

/// `--conflicts`, which takes a policy's name or a probability.
void define_conflicts(Options& options, InduceOptions& induce);

}  // namespace aq::cli
