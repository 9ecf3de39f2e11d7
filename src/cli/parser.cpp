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

/// The option that differs from `typed` only in its last letters, if there is one.
std::string_view likely_meant(std::string_view typed, const Options& options) {
  std::string_view meant;
  auto longest = std::max<std::ptrdiff_t>(4, std::ssize(typed) - 3);
  for (const Option& option : options.all()) {
    const std::string_view name = option.long_name();
    const auto alike = std::ranges::mismatch(typed, name).in1 - typed.begin();
    if (alike <= longest) continue;
    longest = alike;
    meant = name;
  }
  return meant;
}

/// An unknown option is blamed before a spare operand, which is likely to be its value.
std::string complaint_about(std::vector<std::string> extras, const Options& options) {
  const auto end_of_options = std::ranges::find(extras, "--");
  if (extras.size() > 1 && end_of_options != extras.end()) extras.erase(end_of_options);
  const auto unknown = std::ranges::find_if(
      extras, [](const std::string& extra) { return extra.size() > 1 && extra.front() == '-'; });
  if (unknown == extras.end()) {
    return aq::format("{} is one argument too many: it may lack an option before it",
                      cited(extras.front()));
  }
  const std::string typed = unknown->substr(0, unknown->find('='));
  const std::string_view meant = likely_meant(typed, options);
  return aq::format("{} is not an option of this command{}", cited(typed),
                    meant.empty() ? "" : aq::format(": did you mean {}?", meant));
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
  } catch (const CLI::ExtrasError&) {
    throw UsageError(complaint_about(app.remaining(), options));
  } catch (const CLI::ParseError& error) {
    throw UsageError(printable(error.what()));
  }
  options.apply();
  return true;
}

}  // namespace aq::cli
