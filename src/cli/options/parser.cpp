#include "cli/options/parser.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>

#include "aq/core/error.hpp"

namespace aq::cli {
namespace {

void declare(CLI::App& app, Option& option) {
  const std::string names(option.names);
  if (option.is_flag()) {
    app.add_flag_callback(names, [&option] { option.given.emplace_back(); })
        ->disable_flag_override();
    return;
  }
  CLI::Option* declared = app.add_option(names, [&option](const CLI::results_t& values) {
    option.given = values;
    return true;
  });
  // An option given too often is refused later, in plainer words than CLI11's.
  if (option.repeats || !option.is_operand()) declared->take_all();
  if (option.repeats && option.is_operand()) declared->expected(1, -1)->allow_extra_args();
}

/// The option that differs from `typed` only in dashes, in a first word or in its last letters.
std::string_view likely_meant(std::string_view typed, const Options& options) {
  const std::string letters = replaced(typed, {{'-', ""}, {'_', ""}});
  std::string_view meant;
  auto longest = std::max<std::ptrdiff_t>(2, std::ssize(letters) - 3);
  for (const Option& option : options.all()) {
    const std::string name = replaced(option.long_name(), {{'-', ""}});
    const auto alike = name.ends_with(letters)
                           ? std::ssize(letters)
                           : std::ranges::mismatch(letters, name).in1 - letters.begin();
    if (name == letters) return option.long_name();
    if (alike <= longest) continue;
    longest = alike;
    meant = option.long_name();
  }
  return meant;
}

/// CLI11 has one error for a flag with a value and for a last option without its own.
std::string complaint_about_values(const std::vector<std::string>& arguments,
                                   const Options& options) {
  for (const Option& option : options.all()) {
    const std::string with_value = aq::format("{}=", option.long_name());
    const auto gives_value = [&](const std::string& one) { return one.starts_with(with_value); };
    if (option.is_flag() && std::ranges::any_of(arguments, gives_value)) {
      return aq::format("{} takes no value", option.long_name());
    }
  }
  return aq::format("{} needs a value after it", printable(arguments.back()));
}

/// An unknown option is blamed before a spare operand, which is likely to be its value.
std::string complaint_about_extras(std::vector<std::string> extras, const Options& options) {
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

bool parse_arguments(const std::vector<std::string>& arguments, Options& options) {
  CLI::App app;
  for (Option& option : options.all()) declare(app, option);
  try {
    // CLI11 takes them from the back.
    app.parse(std::vector(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::CallForHelp&) {
    return false;
  } catch (const CLI::ExtrasError&) {
    throw UsageError(complaint_about_extras(app.remaining(), options));
  } catch (const CLI::ArgumentMismatch&) {
    throw UsageError(complaint_about_values(arguments, options));
  } catch (const CLI::ParseError& error) {
    throw UsageError(printable(error.what()));
  }
  return true;
}

}  // namespace aq::cli
