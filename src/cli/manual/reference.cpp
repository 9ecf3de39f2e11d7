#include "cli/manual/reference.hpp"

#include <map>

#include "cli/manual/help.hpp"

namespace aq::cli {
namespace {

std::string markdown_text(std::string_view text) {
  return replaced(text, {{'|', "\\|"}, {'*', "\\*"}, {'<', "&lt;"}});
}

std::string option_table(const Section& section) {
  std::string text = "| Option | Meaning |\n|---|---|\n";
  for (const Option* option : section.options) {
    text += aq::format("| `{}` | {} |\n", replaced(option_heading(*option), {{'|', "\\|"}}),
                       markdown_text(option_description(*option)));
  }
  return text;
}

std::string link_to(const Reference& reference) {
  return aq::format("[`{}`](#{})", reference.invocation(), reference.page_name());
}

/// `printed` maps each table of options so far to the command under which it stands.
std::string command_entry(const Reference& reference,
                          std::map<std::string, const Reference*>& printed) {
  const Manual manual = reference.command->manual();
  std::string text = aq::format("\n## {0}\n\n`{0} {1}`\n\n{2}\n\n```sh\n", reference.invocation(),
                                synopsis(reference.options), markdown_text(manual.description));
  for (const Example& example : manual.examples) {
    text += aq::format("# {}\n{}\n", example.purpose, example.command);
  }
  text += "```\n";
  std::vector<std::string> shared;
  for (const Section& section : sections_of(reference.options)) {
    const auto [table, is_new] = printed.emplace(option_table(section), &reference);
    if (is_new) {
      text += aq::format("\n### {}\n\n{}", section.title, table->first);
    } else {
      shared.push_back(aq::format("- {}, as for {}\n", section.title, link_to(*table->second)));
    }
  }
  return shared.empty() ? text : text + "\n### Shared options\n\n" + joined(shared, "");
}

}  // namespace

Reference::Reference(const CommandEntry& listed) : entry(listed), command(listed.make()) {
  command->define(options);
  common.define(options);
}

std::string Reference::invocation() const {
  return entry.alias.empty() ? aq::format("aq {}", entry.name) : std::string(entry.alias);
}

std::string Reference::page_name() const { return replaced(invocation(), {{' ', "-"}}); }

References all_references() {
  References references;
  for (const CommandEntry& entry : commands()) {
    if (!entry.summary.empty()) references.emplace_back(entry);
  }
  return references;
}

std::string markdown_reference(const References& references) {
  std::string text = aq::format(
      "# Commands\n\n<!-- Made by `aq manual --markdown -o docs/commands.md`. -->\n\n"
      "Results go to standard output; notes, warnings and progress go to standard error. A file "
      "named `-` is standard input.\n{}\n\n| Command | Does |\n|---|---|\n",
      exit_statuses);
  for (const Reference& reference : references) {
    const CommandEntry& entry = reference.entry;
    text += aq::format("| {}{} | {} |\n", link_to(reference),
                       entry.alias.empty() ? "" : aq::format(", `aq {}`", entry.name),
                       markdown_text(entry.summary));
  }
  std::map<std::string, const Reference*> printed;
  for (const Reference& reference : references) text += command_entry(reference, printed);
  return text;
}

}  // namespace aq::cli
