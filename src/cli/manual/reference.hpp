#pragma once

#include <deque>
#include <memory>
#include <string>
#include <string_view>

#include "cli/commands/command.hpp"

// Documents that are generated from the commands' own definitions.

namespace aq::cli {

/// A command with all its options defined. It stays in place, since they point into it.
struct Reference {
  explicit Reference(const CommandEntry& listed);
  Reference(const Reference&) = delete;
  Reference& operator=(const Reference&) = delete;

  /// "aq-induce" or "aq cluster".
  std::string invocation() const;
  /// "aq-induce" or "aq-cluster".
  std::string page_name() const;

  const CommandEntry& entry;
  std::unique_ptr<Command> command;
  CommonOptions common;
  Options options;
};

using References = std::deque<Reference>;

/// Of every listed command.
References all_references();

inline constexpr std::string_view exit_statuses =
    "The exit status is 0 when the output is complete, 1 after bad data or failed input or "
    "output, and 2 after bad usage.";

std::string program_man_page(const References& references);
std::string command_man_page(const Reference& reference);
std::string bash_completion(const References& references);
std::string markdown_reference(const References& references);

}  // namespace aq::cli
