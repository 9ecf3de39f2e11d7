#include "cli/commands/command.hpp"

#include <array>

namespace aq::cli {

std::unique_ptr<Command> make_induce();
std::unique_ptr<Command> make_classify();
std::unique_ptr<Command> make_validate();
std::unique_ptr<Command> make_compare();
std::unique_ptr<Command> make_export();
std::unique_ptr<Command> make_report();
std::unique_ptr<Command> make_reduct();
std::unique_ptr<Command> make_cluster();
std::unique_ptr<Command> make_edit();
std::unique_ptr<Command> make_weights();
std::unique_ptr<Command> make_decompose();
std::unique_ptr<Command> make_predict();
std::unique_ptr<Command> make_manual();

std::span<const CommandEntry> commands() {
  static constexpr auto entries = std::to_array<CommandEntry>({
      {"induce", "aq-induce", "Learn rules from a table", make_induce},
      {"classify", "lers-classify", "Classify a table's rows by rules", make_classify},
      {"validate", "aq-validate", "Estimate a learner's error rate", make_validate},
      {"compare", "", "Test whether one validation run is better than another", make_compare},
      {"export", "", "Write rules as SQL, JSON or a LERS rule file, or recount them", make_export},
      {"report", "", "Show how rules fare on a table, as one HTML page", make_report},
      {"reduct", "", "Find the approximations, the core and a reduct of a table", make_reduct},
      {"cluster", "", "Find few clusters that each hold mostly one class", make_cluster},
      {"edit", "", "Make a table smaller: Wilson editing, or cluster representatives", make_edit},
      {"weights", "", "Learn the attribute weights of the distance", make_weights},
      {"decompose", "", "Split a table's classes into subclasses", make_decompose},
      {"predict", "", "Fit any learner and classify new rows", make_predict},
      {"manual", "", "", make_manual},
  });
  return entries;
}

void CommonOptions::define(Options& options) {
  options.section("General");
  options.value("--threads", "N", threads, "Threads to use; results are the same with any number")
      .at_most(1024)
      .defaults_to("one a processor");
  options.flag("-q,--quiet", quiet, "Print no notes or progress, only warnings and errors");
  options.flag("-v,--verbose", verbose, "Also print each stage with its time")
      .only("without --quiet", [this] { return !quiet; });
}

}  // namespace aq::cli
