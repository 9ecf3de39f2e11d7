#include <algorithm>
#include <new>
#include <string>
#include <vector>

#include "aq/core/error.hpp"
#include "aq/core/parallel.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/help.hpp"
#include "cli/output.hpp"
#include "cli/parser.hpp"

namespace aq::cli {
namespace {

constexpr int exit_failure = 1;
constexpr int exit_usage = 2;

void print(std::string_view text) {
  Output output("-");
  output.write(text);
  output.commit();
}

const CommandEntry* find_command(std::string_view CommandEntry::*key, std::string_view name) {
  const auto found = std::ranges::find(commands(), name, key);
  return name.empty() || found == commands().end() ? nullptr : &*found;
}

void run_command(const CommandEntry& entry, const std::string& program,
                 std::vector<std::string> arguments) {
  const std::unique_ptr<Command> command = entry.make();
  Options options;
  CommonOptions common;
  command->define(options);
  common.define(options);
  if (!parse_arguments(std::move(arguments), options)) {
    return print(command_help(program, command->manual(), options));
  }
  set_thread_limit(common.threads);
  command->run(console_monitor(program, common));
  clear_progress();
}

/// `program` starts as the name that the program was called by, and ends as the command's.
void run(std::string& program, std::vector<std::string> arguments) {
  if (arguments.size() == 2 && arguments[0] == "help" &&
      find_command(&CommandEntry::name, arguments[1]) != nullptr) {
    arguments = {arguments[1], "--help"};
  }
  const std::string first = arguments.empty() ? "" : arguments.front();
  const CommandEntry* entry = find_command(&CommandEntry::alias, program);
  if (entry == nullptr) program = "aq";
  if (first == "--version") return print("aqlers " AQLERS_VERSION "\n");
  if (entry == nullptr) {
    if (first == "-h" || first == "--help" || first == "help") return print(program_help());
    if (arguments.empty()) throw UsageError("a command is required");
    entry = find_command(&CommandEntry::name, first);
    if (entry == nullptr) throw UsageError(aq::format("{} is not a command", cited(first)));
    program += " " + first;
    arguments.erase(arguments.begin());
  }
  run_command(*entry, program, std::move(arguments));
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
