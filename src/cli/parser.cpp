#include "cli/parser.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>

#include "aq/core/error.hpp"

namespace aq::cli {
namespace {

/// CLI11 checks each option against all the others, which for sixty takes longer than learning from
/// a small table. So it hears only of those that the arguments may hold.
bool may_be_given(const Option& option, const std::vector<std::string>& arguments) {
  const std::string_view name = option.long_name();
  const auto names_it = [name](const std::string& argument) { return argument.starts_with(name); };
  const bool has_short_name = name.size() < option.names.size();
  return option.is_operand() || option.mandatory || has_short_name ||
         std::ranges::any_of(arguments, names_it);
}

void declare(CLI::App& app, Option& option) {
  if (option.value_name.empty()) {
    app.add_flag_callback(option.names, [&option] { option.given.emplace_back(); })
        ->disable_flag_override();
    return;
  }
  CLI::Option* declared = app.add_option(option.names, [&option](const CLI::results_t& values) {
    option.given = values;
    return true;
  });
  declared->required(option.mandatory);
  if (!option.repeats) return;
  declared->take_all();
  if (option.is_operand()) declared->expected(1, -1)->allow_extra_args();
}

}  // namespace

bool parse_arguments(std::vector<std::string> arguments, Options& options) {
  CLI::App app;
  for (Option& option : options.all()) {
    if (may_be_given(option, arguments)) declare(app, option);
  }
  std::ranges::reverse(arguments);  // CLI11 takes them from the back.
  try {
    app.parse(arguments);
  } catch (const CLI::CallForHelp&) {
    return false;
  } catch (const CLI::ParseError& error) {
    throw UsageError(printable(error.what()));
  }
  options.apply();
  return true;
}

}  // namespace aq::cli
