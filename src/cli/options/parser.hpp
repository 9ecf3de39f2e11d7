#pragma once

#include <string>
#include <vector>

#include "cli/options/options.hpp"

namespace aq::cli {

/// Fills in each option's `given`, or returns false if help was asked for.
bool parse_arguments(const std::vector<std::string>& arguments, Options& options);

}  // namespace aq::cli
