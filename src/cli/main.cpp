#include <algorithm>
#include <new>
#include <string>
#include <vector>

#include "aq/core/error.hpp"
#include "aq/core/parallel.hpp"
#include "cli/commands/command.hpp"
#include "cli/io/console.hpp"
#include "cli/io/file_checks.hpp"
#include "cli/io/output.hpp"
#include "cli/manual/help.hpp"
#include "cli/options/parser.hpp"

namespace aq::cli {
namespace {

constexpr int exit_failure = 1;
constexpr int exit_usage = 2;

void print(std::string_view text) {
  Output output("-");
  output.write(text);
  output.commit();
}

const CommandEntry* find_command(std::string_view CommandEntry::* key, std::string_view name) {
  const auto found = std::ranges::find(commands(), name, key);
  return name.empty() || found == commands().end() ? nullptr : &*found;
}

std::string command_names() {
  std::vector<std::string> names;
  for (const CommandEntry& entry : commands()) {
    if (!entry.summary.empty()) names.emplace_back(entry.name);
  }
  return joined(names, ", ");
}

void print_version() { print("aqlers " AQLERS_VERSION "\n"); }

void run_command(const CommandEntry& entry, const std::string& program,
                 const std::vector<std::string>& arguments) {
  if (!arguments.empty() && arguments.front() == "--version") return print_version();
  const std::unique_ptr<Command> command = entry.make();
  Options options;
  CommonOptions common;
  command->define(options);
  common.define(options);
  if (!parse_arguments(arguments, options)) {
    return print(command_help(program, command->manual(), options));
  }
  options.apply();
  check_files(options);
  set_thread_limit(common.threads);
  command->run(console_monitor(program, common));
  clear_progress();
}

/// `program` starts as the name that the program was called by, and ends as the command's.
void run(std::string& program, std::vector<std::string> arguments) {
  if (const CommandEntry* entry = find_command(&CommandEntry::alias, program)) {
    return run_command(*entry, program, arguments);
  }
  program = "aq";
  if (arguments.empty()) throw UsageError("a command is required: one of " + command_names());
  if (arguments.size() == 2 && arguments[0] == "help") arguments = {arguments[1], "--help"};
  const std::string name = arguments.front();
  if (name == "--version") return print_version();
  if (name == "-h" || name == "--help" || name == "help") return print(program_help());
  const CommandEntry* entry = find_command(&CommandEntry::name, name);
  if (entry == nullptr) {
    throw UsageError(
        aq::format("{} is not a command: use one of {}", cited(name), command_names()));
  }
  program += " " + name;
  run_command(*entry, program, {arguments.begin() + 1, arguments.end()});
}

}  // namespace
}  // namespace aq::cli

int main(int argc, char** argv) {
  using namespace aq::cli;
  std::string program = argc > 0 ? argv[0] : "aq";
  program.erase(0, program.rfind('/') + 1);
  try {
    run(program, {argv + std::min(argc, 1), argv + argc});
    return 0;
  } catch (const aq::UsageError& error) {
    print_error(program, aq::format("{}\nSee '{} --help'.", error.what(), program));
    return exit_usage;
  } catch (const std::bad_alloc&) {
    print_error(program, "out of memory: use fewer rows or columns, or allow more memory");
  } catch (const std::exception& error) {
    print_error(program, error.what());
  }
  return exit_failure;
}
