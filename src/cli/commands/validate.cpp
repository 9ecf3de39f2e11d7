#include <optional>

#include "aq/core/error.hpp"
#include "aq/report/validation_report.hpp"
#include "aq/table/read.hpp"
#include "aq/validate/folds_file.hpp"
#include "cli/commands/command.hpp"
#include "cli/io/output.hpp"
#include "cli/options/pipeline_options.hpp"
#include "cli/options/protocol_options.hpp"
#include "cli/options/table_options.hpp"

namespace aq::cli {
namespace {

using Render = std::string (*)(const ValidationReport&);

template <double (Scorecard::*figure)() const>
std::string bare_figures(const ValidationReport& report) {
  std::string text;
  for (const ValidatedTable& table : report.tables) {
    text += aq::format("{:.6f}\n", (table.validation.scorecard.*figure)());
  }
  return text;
}

class ValidateCommand final : public Command {
 public:
  Manual manual() const override {
    return {
        "Estimates a learner's error rate on rows that it has not seen. Every step, from "
        "thresholds to attribute weights, is fitted on each training part alone.",
        {{"Validate the exact rules", "aq-validate table.csv"},
         {"Try several star sizes",
          "for m in 1 5 20; do aq-validate table.csv --maxstar $m --print error-rate; done"},
         {"Keep the results of 5 times 10 folds for aq compare",
          "aq-validate table.csv --mode compact --folds 10 --repeats 5 --format csv -o "
          "compact.csv"},
         {"Validate nearest neighbours after editing, with pictures",
          "aq-validate table.csv --learner knn --edit wilson --html validation.html"}}};
  }

  void define(Options& options) override {
    options.value("TABLE", "TABLE", tables_, "One or more tables, each validated on its own")
        .required()
        .input();
    define_results(options);
    protocol_.define(options);
    options.value("--write-folds", "FILE", write_folds_, "Write the folds for --folds-file")
        .output()
        .only("with a single table", [this] { return tables_.size() == 1; });
    pipeline_.define(options);
    define_table_options(options, read_);
  }

  void run(const Monitor& monitor) override {
    Output output(output_);
    std::optional<Output> page;
    std::optional<Output> folds;
    if (page_path_) page.emplace(*page_path_);
    if (write_folds_) folds.emplace(*write_folds_);

    ValidationReport report{label_.value_or(pipeline_.label())};
    for (const std::string& path : tables_) {
      const Table table = read_table(path, read_, monitor);
      try {
        const Plan plan = protocol_.resolve(table, pipeline_.seed());
        if (folds) folds->write(folds_text(plan.partitions, table));
        const Pipeline pipeline = pipeline_.resolve(table.schema(), monitor);
        report.tables.push_back({path, validate(table, plan, pipeline, monitor)});
      } catch (const Error&) {
        if (tables_.size() > 1) monitor.warn(aq::format("stopped at {}", cited(path)));
        throw;
      }
    }

    if (page) page->write(validation_page(report));
    output.write(figure_.value_or(render_)(report));
    if (folds) folds->commit();
    if (page) page->commit();
    output.commit();
  }

 private:
  void define_results(Options& options) {
    options
        .choice("--format", "FORMAT", render_,
                Choices<Render>{
                    {"text", validation_text}, {"csv", validation_csv}, {"json", validation_json}},
                "Text for people, a CSV row for each fold, or everything as JSON")
        .only("without --print", [this] { return !figure_; });
    options.choice(
        "--print", "FIGURE", figure_,
        Choices<Render>{{"error-rate", bare_figures<&Scorecard::error_rate>},
                        {"balanced-accuracy", bare_figures<&Scorecard::balanced_accuracy>},
                        {"calibration-error", bare_figures<&Scorecard::calibration_error>}},
        "Write just this number, a line for each table");
    options.value("--label", "TEXT", label_, "The run's name in the results")
        .defaults_to("the learner and its options")
        .only("without --print, or with --html", [this] { return !figure_ || page_path_; });
    options.value("--html", "FILE", page_path_, "Also write a page with the errors by fold")
        .output();
    define_output(options, output_);
  }

  std::vector<std::string> tables_;
  ReadOptions read_;
  PipelineArguments pipeline_;
  ProtocolArguments protocol_;

  Render render_ = validation_text;
  std::optional<Render> figure_;
  std::optional<std::string> label_;
  std::optional<std::string> page_path_;
  std::optional<std::string> write_folds_;
  std::string output_;
};

}  // namespace

std::unique_ptr<Command> make_validate() { return std::make_unique<ValidateCommand>(); }

}  // namespace aq::cli
