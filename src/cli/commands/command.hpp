#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "aq/core/monitor.hpp"
#include "cli/options/options.hpp"

namespace aq::cli {

struct Example {
  std::string purpose;
  std::string command;
};

/// What the help and the man page say beyond the options.
struct Manual {
  std::string description;
  std::vector<Example> examples;
};

/// Options in, library call, output out. Failure is an exception.
class Command {
 public:
  virtual ~Command() = default;

  virtual Manual manual() const = 0;
  virtual void define(Options& options) = 0;
  virtual void run(const Monitor& monitor) = 0;
};

struct CommandEntry {
  std::string_view name;
  /// The program name that runs this command directly, if any.
  std::string_view alias;
  /// Empty for a command that is not listed.
  std::string_view summary;
  std::unique_ptr<Command> (*make)();
};

std::span<const CommandEntry> commands();

/// The options that every command has.
struct CommonOptions {
  bool quiet = false;
  bool verbose = false;
  std::size_t threads = 0;

  void define(Options& options);
};

}  // namespace aq::cli
