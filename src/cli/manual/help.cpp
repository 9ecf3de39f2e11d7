#include "cli/manual/help.hpp"

#include <algorithm>

namespace aq::cli {
namespace {

constexpr std::size_t line_width = 100;
constexpr std::size_t description_column = 30;

/// Breaks `text` at spaces; the first line is taken to start at `indent` already.
std::string wrapped(std::string_view text, std::size_t indent) {
  std::string result;
  while (indent + text.size() > line_width) {
    const std::size_t space = text.rfind(' ', line_width - indent);
    if (space == std::string_view::npos) break;
    result += aq::format("{}\n{:{}}", text.substr(0, space), "", indent);
    text.remove_prefix(space + 1);
  }
  return aq::format("{}{}\n", result, text);
}

std::string entry(std::string_view heading, std::string_view description, std::size_t column) {
  std::string line = aq::format("  {}  ", heading);
  if (line.size() > column) {
    return aq::format("  {}\n{:{}}", heading, "", column) + wrapped(description, column);
  }
  line.resize(column, ' ');
  return line + wrapped(description, column);
}

std::string examples_text(const std::vector<Example>& examples) {
  std::string text = "\nExamples:\n";
  for (const Example& example : examples) {
    text += aq::format("  # {}\n  {}\n", example.purpose, example.command);
  }
  return text;
}

}  // namespace

std::string synopsis(const Options& options) {
  std::string text = "[OPTIONS]";
  for (const Option& option : options.all()) {
    if (option.is_operand()) {
      const std::string name = aq::format("{}{}", option.names, option.repeats ? "..." : "");
      text += option.mandatory ? " " + name : " [" + name + "]";
    } else if (option.mandatory) {
      text += aq::format(" {} {}", option.long_name(), option.value_name);
    }
  }
  return text;
}

std::string option_heading(const Option& option) {
  std::string text(option.names);
  if (const auto comma = text.find(','); comma != std::string::npos) text.insert(comma + 1, " ");
  if (option.is_operand() || option.is_flag()) return text;
  return aq::format("{} {}", text,
                    option.choices.empty() ? option.value_name : option.choice_list("|"));
}

std::string option_description(const Option& option) {
  std::string text = aq::format("{}.", option.help);
  if (option.repeats && !option.is_operand()) text += " May be repeated.";
  const Need* need = &option.need;
  while (need != nullptr && !need->holds) need = need->outer;
  if (need != nullptr) text += aq::format(" Only {}.", need->text);
  if (!option.default_text.empty()) text += " Default: " + option.default_text + ".";
  return text;
}

std::vector<Section> sections_of(const Options& options) {
  std::vector<Section> sections;
  for (const Option& option : options.all()) {
    auto section = std::ranges::find(sections, option.section, &Section::title);
    if (section == sections.end()) section = sections.insert(section, {option.section, {}});
    section->options.push_back(&option);
  }
  return sections;
}

Manual program_manual() {
  return {"Learns readable if-then rules from tables, classifies with them and validates them.",
          {{"Learn rules and classify new rows with them",
            "aq-induce train.csv | lers-classify new.csv"},
           {"Estimate the error rate", "aq-validate table.csv"},
           {"See a command's options", "aq induce --help"},
           {"See the version", "aq --version"}}};
}

std::string command_help(std::string_view program, const Manual& manual, const Options& options) {
  std::string text = aq::format("Usage: {} {}\n\n", program, synopsis(options));
  text += wrapped(manual.description, 0) + examples_text(manual.examples);
  for (const Section& section : sections_of(options)) {
    text += aq::format("\n{}:\n", section.title);
    for (const Option* option : section.options) {
      text += entry(option_heading(*option), option_description(*option), description_column);
    }
  }
  return text + entry("-h, --help", "Print this help.", description_column);
}

std::string program_help() {
  const Manual manual = program_manual();
  std::string text =
      aq::format("Usage: aq COMMAND [OPTIONS]\n\n{}\nCommands:\n", wrapped(manual.description, 0));
  for (const CommandEntry& command : commands()) {
    if (command.summary.empty()) continue;
    std::string summary(command.summary);
    if (!command.alias.empty()) summary += aq::format(" (also {})", command.alias);
    text += entry(command.name, summary, 14);
  }
  return text + examples_text(manual.examples);
}

}  // namespace aq::cli
