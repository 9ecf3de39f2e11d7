#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cli/commands/command.hpp"

namespace aq::cli {

/// What follows the command's name in its usage line: "[OPTIONS] TABLE...".
std::string synopsis(const Options& options);

/// "--mode exact|compact|ensemble", "-o, --output FILE", "TABLE".
std::string option_heading(const Option& option);

/// The option's help, with its default and the conditions under which it applies.
std::string option_description(const Option& option);

struct Section {
  std::string_view title;
  std::vector<const Option*> options;
};

/// The options under their headings, in order of definition.
std::vector<Section> sections_of(const Options& options);

/// What is said of the program as a whole.
Manual program_manual();

std::string command_help(std::string_view program, const Manual& manual, const Options& options);
std::string program_help();

}  // namespace aq::cli
