#include "aq/core/error.hpp"
#include "aq/report/comparison_report.hpp"
#include "cli/commands/command.hpp"
#include "cli/io/output.hpp"

namespace aq::cli {
namespace {

class CompareCommand final : public Command {
 public:
  Manual manual() const override {
    return {
        "Tells whether one validation run is really better than another. Runs are paired fold by "
        "fold, so they must have the same splits. Each table gets the corrected resampled t-test, "
        "several tables also Wilcoxon's signed-rank test, and p-values Holm's adjustment. One run "
        "alone is summarised.",
        {{"Validate two learners on the same splits",
          "for m in exact compact; do aq-validate table.csv --mode $m --folds 10 --format csv "
          "-o $m.csv; done"},
         {"Test the difference", "aq compare exact.csv compact.csv"},
         {"Summarise a run whose folds were separate jobs", "cat fold-*.csv | aq compare -"}}};
  }

  void define(Options& options) override {
    options
        .value("RESULTS", "RESULTS", paths_,
               "Output of aq-validate --format csv, perhaps concatenated; each label in each file "
               "is a run")
        .required()
        .input();
    options.value("--baseline", "LABEL", baseline_, "Compare each other run with this one alone")
        .defaults_to("compare every pair");
    options.choice(
        "--format", "FORMAT", render_,
        Choices<Render>{
            {"text", comparison_text}, {"csv", comparison_csv}, {"json", comparison_json}},
        "How to write the results");
    define_output(options, output_);
  }

  void run(const Monitor& monitor) override {
    Output output(output_);
    const std::vector<Run> runs = read_runs(paths_, monitor);
    output.write(render_(compare(runs, find_baseline(runs))));
    output.commit();
  }

 private:
  using Render = std::string (*)(const Comparison&);

  std::optional<std::size_t> find_baseline(const std::vector<Run>& runs) const {
    if (!baseline_) return std::nullopt;
    std::vector<std::string> names;
    for (const Run& run : runs) {
      if (run.name == *baseline_) return names.size();
      names.push_back(cited(run.name));
    }
    throw OptionError("--baseline", aq::format("must be one of {}, not {}", joined(names, ", "),
                                               cited(*baseline_)));
  }

  std::vector<std::string> paths_;
  std::optional<std::string> baseline_;
  Render render_ = comparison_text;
  std::string output_;
};

}  // namespace

std::unique_ptr<Command> make_compare() { return std::make_unique<CompareCommand>(); }

}  // namespace aq::cli
