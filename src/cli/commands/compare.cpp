#include "aq/core/error.hpp"
#include "aq/report/comparison_report.hpp"
#include "cli/commands/command.hpp"
#include "cli/io/output.hpp"
#include "cli/options/figure_options.hpp"

namespace aq::cli {
namespace {

class CompareCommand final : public Command {
 public:
  Manual manual() const override {
    return {
        "Sets validation runs side by side, tables by runs, and tells whether one is really better "
        "than another. Runs are paired fold by fold, so they must have the same splits. Each table "
        "gets the corrected resampled t-test; several tables also get average ranks, Friedman's "
        "test "
        "and Wilcoxon's signed-rank test. Tests of pairs get Holm's adjustment.",
        {{"Validate two learners on the same splits",
          "for m in exact compact; do aq-validate table.csv --mode $m --folds 10 --format csv "
          "-o $m.csv; done"},
         {"Test the difference", "aq compare exact.csv compact.csv"},
         {"A results table for a paper",
          "aq compare study.csv --metric auc --summary --format latex"},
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
    options.choice("--metric", "FIGURE", figure_, figure_choices(), "The figure to compare");
    options.choice<Format>("--format", "FORMAT", format_,
                           {{"text", Format::text},
                            {"csv", Format::csv},
                            {"json", Format::json},
                            {"markdown", Format::markdown},
                            {"latex", Format::latex}},
                           "How to write the results");
    options
        .flag("--summary", summary_, "Write only the table of results, without the tests of pairs")
        .only("without --format json or --baseline",
              [this] { return format_ != Format::json && !baseline_; });
    define_output(options, output_);
  }

  void run(const Monitor& monitor) override {
    Output output(output_);
    const std::vector<Run> runs = read_runs(paths_, monitor);
    output.write(render(compare(runs, find_baseline(runs), figure_, monitor)));
    output.commit();
  }

 private:
  enum class Format : std::uint8_t { text, csv, json, markdown, latex };

  std::string render(const Comparison& comparison) const {
    switch (format_) {
      case Format::csv: return summary_ ? results_csv(comparison) : comparison_csv(comparison);
      case Format::json: return comparison_json(comparison);
      case Format::markdown: return comparison_text(comparison, Markup::markdown, summary_);
      case Format::latex: return comparison_text(comparison, Markup::latex, summary_);
      default: return comparison_text(comparison, Markup::text, summary_);
    }
  }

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
  Figure figure_ = Figure::error_rate;
  Format format_ = Format::text;
  bool summary_ = false;
  std::string output_;
};

}  // namespace

std::unique_ptr<Command> make_compare() { return std::make_unique<CompareCommand>(); }

}  // namespace aq::cli
