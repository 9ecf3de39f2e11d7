#pragma once

#include <string>
#include <string_view>

#include "cli/command.hpp"

namespace aq::cli {

/// What follows the command's name in its usage line: "[OPTIONS] TABLE...".
std::string synopsis(const Options& options);

/// "--mode exact|compact|ensemble", "-o, --output FILE", "TABLE".
std::string option_heading(const Option& option);

/// The option's help, with its default and the conditions under which it applies.
std::string option_description(const Option& option);

std::string command_help(std::string_view program, const Manual& manual, const Options& options);
std::string program_help();

}  // namespace aq::cli
