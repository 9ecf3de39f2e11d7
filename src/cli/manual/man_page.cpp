#include "cli/manual/help.hpp"
#include "cli/manual/reference.hpp"

namespace aq::cli {
namespace {

/// One line of text that roff prints as typed, so that commands can be pasted from the page.
std::string line(std::string_view text) {
  return aq::format("\\&{}\n", replaced(text, {{'\\', "\\e"},
                                               {'-', "\\-"},
                                               {'\'', "\\(aq"},
                                               {'`', "\\(ga"},
                                               {'"', "\\(dq"},
                                               {'~', "\\(ti"},
                                               {'^', "\\(ha"}}));
}

std::string item(std::string_view heading, std::string_view description) {
  return ".TP\n.B\n" + line(heading) + line(description);
}

std::string opening(std::string_view name, std::string_view summary, std::string_view usage,
                    const Manual& manual) {
  return aq::format(
      ".TH {0} 1 \"\" aqlers \"User Commands\"\n.nh\n.ad l\n.SH NAME\n{0} \\- {1}"
      ".SH SYNOPSIS\n{2}.SH DESCRIPTION\n{3}",
      name, line(summary), line(usage), line(manual.description));
}

std::string closing(const Manual& manual, const std::vector<std::string>& related_pages) {
  std::string text = ".SH EXAMPLES\n";
  for (const Example& example : manual.examples) {
    text += aq::format(".TP\n{}.EX\n{}.EE\n", line(example.purpose + ":"), line(example.command));
  }
  return aq::format("{}.SH EXIT STATUS\n{}.SH SEE ALSO\n{}", text, line(exit_statuses),
                    line(joined(related_pages, "(1), ") + "(1)"));
}

}  // namespace

std::string program_man_page(const References& references) {
  const Manual manual = program_manual();
  std::string text =
      opening("aq", "Learn, apply and validate if-then rules", "aq COMMAND [OPTIONS]", manual);
  text += ".SH COMMANDS\n";
  std::vector<std::string> pages;
  for (const Reference& reference : references) {
    text += item(reference.entry.name, reference.entry.summary);
    pages.push_back(reference.page_name());
  }
  return text + closing(manual, pages);
}

std::string command_man_page(const Reference& reference) {
  const Manual manual = reference.command->manual();
  std::string text = opening(reference.page_name(), reference.entry.summary,
                             reference.invocation() + " " + synopsis(reference.options), manual);
  text += ".SH OPTIONS\n";
  for (const Section& section : sections_of(reference.options)) {
    if (section.title != "Options") text += ".SS\n" + line(section.title);
    for (const Option* option : section.options) {
      text += item(option_heading(*option), option_description(*option));
    }
  }
  return text + item("-h, --help", "Print the help.") + closing(manual, {"aq"});
}

}  // namespace aq::cli
