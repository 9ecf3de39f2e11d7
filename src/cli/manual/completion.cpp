#include "cli/manual/reference.hpp"

namespace aq::cli {
namespace {

// Where it offers no words, bash completes file names.
constexpr std::string_view script = R"sh(# Bash completion for aqlers, made by `aq manual --bash`.
_aq() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD - 1]}}
  local command=${{COMP_WORDS[1]}} words=
  # Bash splits --option=value into three words.
  if [[ $current == = ]]; then current=; fi
  if [[ $previous == = ]]; then previous=${{COMP_WORDS[COMP_CWORD - 2]}}; fi
  case ${{COMP_WORDS[0]##*/}} in
{0}    *) if ((COMP_CWORD == 1)); then command=; fi ;;
  esac
  case "$command $previous $current" in
    " "*) words="{1} --help --version" ;;
{2}  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}}
complete -o default -F _aq {3}
)sh";

std::string cases_of(const Reference& reference) {
  const std::string_view command = reference.entry.name;
  std::string cases;
  std::string names;
  std::vector<std::string> free_values;
  for (const Option& option : reference.options.all()) {
    if (option.is_operand()) continue;
    names += aq::format("{} ", option.long_name());
    const std::string pattern = aq::format("\"{} {} \"*", command, option.long_name());
    if (!option.choices.empty()) {
      cases += aq::format("    {}) words=\"{}\" ;;\n", pattern, option.choice_list(" "));
    } else if (!option.is_flag() && option.file == FileRole::none) {
      free_values.push_back(pattern);
    }
  }
  return aq::format(
      "{}    {})\n      compopt +o default 2>/dev/null ;;\n"
      "    \"{} \"*\" -\"*) words=\"{}--help\" ;;\n",
      cases, joined(free_values, " | \\\n      "), command, names);
}

}  // namespace

std::string bash_completion(const References& references) {
  std::string aliases;
  std::string cases;
  std::vector<std::string> names;
  std::vector<std::string> programs = {"aq"};
  for (const Reference& reference : references) {
    const CommandEntry& entry = reference.entry;
    names.emplace_back(entry.name);
    cases += cases_of(reference);
    if (entry.alias.empty()) continue;
    programs.emplace_back(entry.alias);
    aliases += aq::format("    {}) command={} ;;\n", entry.alias, entry.name);
  }
  return aq::format(script, aliases, joined(names, " "), cases, joined(programs, " "));
}

}  // namespace aq::cli
