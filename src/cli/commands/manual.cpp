#include "aq/core/error.hpp"
#include "cli/commands/command.hpp"
#include "cli/io/output.hpp"
#include "cli/manual/reference.hpp"

namespace aq::cli {
namespace {

class ManualCommand final : public Command {
 public:
  Manual manual() const override {
    return {
        "Generates the man pages, the bash completion and the option reference from the "
        "commands' own definitions.",
        {{"Read a man page without installing it", "aq manual --man induce | man -l -"},
         {"Complete commands and options in this shell", "source <(aq manual --bash)"}}};
  }

  void define(Options& options) override {
    options.value("COMMAND", "COMMAND", command_, "The command whose man page to write")
        .only("with --man", [this] { return man_; });
    options.flag("--man", man_, "Write the man page of COMMAND, or of aq itself");
    options.flag("--list", list_, "List each command with the name of its man page");
    options.flag("--bash", bash_, "Write the bash completion");
    options.flag("--markdown", markdown_, "Write the option reference");
    define_output(options, output_);
  }

  void run(const Monitor& /*monitor*/) override {
    if (man_ + list_ + bash_ + markdown_ != 1) {
      throw UsageError("give one of --man, --list, --bash and --markdown");
    }
    Output output(output_);
    output.write(document(all_references()));
    output.commit();
  }

 private:
  std::string document(const References& references) const {
    if (bash_) return bash_completion(references);
    if (markdown_) return markdown_reference(references);
    if (list_) {
      std::string list;
      for (const Reference& reference : references) {
        list += aq::format("{} {}\n", reference.entry.name, reference.page_name());
      }
      return list;
    }
    if (command_.empty()) return program_man_page(references);
    for (const Reference& reference : references) {
      if (reference.entry.name == command_) return command_man_page(reference);
    }
    throw UsageError(aq::format("{} is not a command", cited(command_)));
  }

  std::string command_;
  bool man_ = false;
  bool list_ = false;
  bool bash_ = false;
  bool markdown_ = false;
  std::string output_;
};

}  // namespace

std::unique_ptr<Command> make_manual() { return std::make_unique<ManualCommand>(); }

}  // namespace aq::cli
