#include <optional>

#include "aq/core/error.hpp"
#include "aq/report/validation_report.hpp"
#include "aq/table/read.hpp"
#include "aq/validate/folds_file.hpp"
#include "aq/validate/leak.hpp"
#include "cli/commands/command.hpp"
#include "cli/io/console.hpp"
#include "cli/io/output.hpp"
#include "cli/options/figure_options.hpp"
#include "cli/options/pipeline_options.hpp"
#include "cli/options/protocol_options.hpp"
#include "cli/options/table_options.hpp"

namespace aq::cli {
namespace {

using Render = std::string (*)(const ValidationReport&);

std::string bare_figures(const ValidationReport& report, Figure figure) {
  std::string text;
  for (const ValidatedTable& table : report.tables) {
    const Scorecard& scores = table.validation.scorecard;
    const Rate value = scores.figure(figure);
    if (!value) {
      throw DataError(aq::format("{} has no {}: {}", cited(table.name), name_of(figure).option,
                                 why_undefined(scores, figure)));
    }
    text += aq::format("{:.6f}\n", *value);
  }
  return text;
}

class ValidateCommand final : public Command {
 public:
  Manual manual() const override {
    return {
        "Estimates a learner's error rate on rows that it has not seen, and how well it ranks "
        "them. "
        "Every step, from thresholds to attribute weights, is fitted on each training part alone.",
        {{"Validate the exact rules", "aq-validate table.csv"},
         {"Try several star sizes",
          "for m in 1 5 20; do aq-validate table.csv --maxstar $m --print error-rate; done"},
         {"Test risk scores on new patients, and keep each row's probabilities",
          "aq-validate visits.csv --mode compact --group patient --predictions tested.csv"},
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
    protocol_.define(options, read_);
    options.value("--write-folds", "FILE", write_folds_, "Write the folds for --folds-file")
        .output()
        .only("with a single table", [this] { return tables_.size() == 1; });
    pipeline_.define(options);
    define_table_options(options, read_);
    define_row_weights_option(options, read_);
  }

  void run(const Monitor& monitor) override {
    Output output(output_);
    std::optional<Output> page;
    std::optional<Output> folds;
    std::optional<Output> predictions;
    if (predictions_path_) predictions.emplace(*predictions_path_);
    if (page_path_) page.emplace(*page_path_);
    if (write_folds_) folds.emplace(*write_folds_);

    ValidationReport report{label_.value_or(pipeline_.label())};
    for (const std::string& path : tables_) {
      const Table table = read_table(path, read_, monitor);
      try {
        Plan plan = protocol_.resolve(table, pipeline_.seed());
        plan.keeps_predictions = predictions.has_value();
        if (folds) folds->write(folds_text(plan.partitions, table));
        report.tables.push_back({path, validate_table(table, plan, monitor)});
      } catch (const Error&) {
        if (tables_.size() > 1) monitor.warn(aq::format("stopped at {}", cited(path)));
        throw;
      }
    }

    if (page) page->write(validation_page(report));
    const std::string results = figure_ ? bare_figures(report, *figure_) : render_(report);
    if (predictions) {
      write_tested_rows(report, [&](std::string_view text) { predictions->write(text); });
    }
    output.write(results);
    if (predictions) predictions->commit();
    if (folds) folds->commit();
    if (page) page->commit();
    output.commit();
  }

 private:
  Validation validate_table(const Table& table, const Plan& plan, const Monitor& monitor) {
    const Pipeline pipeline = pipeline_.resolve(table.schema(), monitor);
    note_possible_leak(scored_table(table, pipeline), monitor);
    const bool is_exact = pipeline.learner == Learner::rules && pipeline.rules.mode == Mode::exact;
    const char* const advice = is_exact ? "--mode compact is far quicker on noisy data" : "";
    Validation validation = validate(table, plan, pipeline, with_forecast(monitor, advice));
    // The text has the remark itself.
    const std::string remark = one_class_remark(validation);
    if (!remark.empty() && (figure_ || render_ != validation_text)) monitor.note(remark);
    return validation;
  }

  void define_results(Options& options) {
    options
        .choice("--format", "FORMAT", render_,
                Choices<Render>{
                    {"text", validation_text}, {"csv", validation_csv}, {"json", validation_json}},
                "Text for people, a CSV row for each fold, or everything as JSON")
        .only("without --print", [this] { return !figure_; });
    options.choice("--print", "FIGURE", figure_, figure_choices(),
                   "Write just this number, a line for each table");
    options.value("--label", "TEXT", label_, "The run's name in the results")
        .defaults_to("the learner and its options")
        .only("without --print, or with --html", [this] { return !figure_ || page_path_; });
    options.value("--html", "FILE", page_path_, "Also write a page with the errors by fold")
        .output();
    options
        .value("--predictions", "FILE", predictions_path_,
               "Also write each tested row's prediction and probabilities as CSV")
        .output();
    define_output(options, output_);
  }

  std::vector<std::string> tables_;
  ReadOptions read_;
  PipelineArguments pipeline_;
  ProtocolArguments protocol_;

  Render render_ = validation_text;
  std::optional<Figure> figure_;
  std::optional<std::string> label_;
  std::optional<std::string> page_path_;
  std::optional<std::string> predictions_path_;
  std::optional<std::string> write_folds_;
  std::string output_;
};

}  // namespace

std::unique_ptr<Command> make_validate() { return std::make_unique<ValidateCommand>(); }

}  // namespace aq::cli
