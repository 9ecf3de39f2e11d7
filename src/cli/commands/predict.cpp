#include "aq/table/read.hpp"
#include "cli/commands/command.hpp"
#include "cli/io/output.hpp"
#include "cli/options/pipeline_options.hpp"
#include "cli/options/prediction_options.hpp"
#include "cli/options/table_options.hpp"

namespace aq::cli {
namespace {

/// Without the options that choose and type columns, which have done their work in the schema.
ReadOptions for_new_rows(ReadOptions read) {
  read.decision.reset();
  read.row_weights.reset();
  read.ignore.clear();
  read.nominal.clear();
  read.numeric.clear();
  read.ordinal.clear();
  return read;
}

/// Rules know which columns they use; other models use all.
DriftWatch drift_watch(const Classifier& model, const Table& table, RowSpan rows) {
  const auto* const by_rules = dynamic_cast<const RuleClassifier*>(&model);
  DriftWatch drift;
  drift.watch(by_rules != nullptr ? by_rules->voters().front().rules().usual
                                  : usual_values(table.schema(), table, rows),
              rows.size(), table.schema());
  return drift;
}

class PredictCommand final : public Command {
 public:
  Manual manual() const override {
    return {
        "Fits any learner that aq-validate can test, with the same options, and classifies new "
        "rows. It writes row, predicted and confidence, and actual where NEW has the decision.",
        {{"Classify by the three nearest rows",
          "aq predict --train train.csv new.csv --learner knn --neighbours 3"},
         {"Add naive Bayes's predictions to the table",
          "aq predict --train train.csv new.csv --learner bayes --decompose per-class --append"}}};
  }

  void define(Options& options) override {
    options.value("NEW", "NEW", new_rows_, "The rows to classify").required().input();
    options.value("--train", "TABLE", training_, "The table to learn from").required().input();
    define_id(options, predictions_);
    define_prediction_options(options, predictions_);
    define_output(options, output_);
    pipeline_.define(options);
    define_table_options(options, read_);
    define_row_weights_option(options, read_);
  }

  void run(const Monitor& monitor) override {
    pipeline_.check_for_predicting();
    Output output(output_);
    const Table table = read_table(training_, read_, monitor);
    const ReadOptions read = for_new_rows(read_);
    // Before the fit, so that a missing column is found at once.
    CaseReader reader(new_rows_, table.schema(), read, monitor);
    if (predictions_.id) reader.column_named(*predictions_.id, "--id");

    const Pipeline pipeline = pipeline_.resolve(table.schema(), monitor);
    const Table scored = scored_table(table, pipeline);
    const RowList rows = table.all_rows();
    const std::unique_ptr<Classifier> model = fit_pipeline(scored, rows, pipeline, monitor);
    const auto write = [&](std::string_view text) { output.write(text); };
    const ErrorCount errors =
        write_predictions(reader, *model, scored.schema().decision, predictions_, write, monitor,
                          drift_watch(*model, table, rows));
    output.commit();
    print_error_rate(errors, monitor);
  }

 private:
  std::string training_;
  std::string new_rows_;
  ReadOptions read_;
  PipelineArguments pipeline_;
  PredictionOptions predictions_;
  std::string output_;
};

}  // namespace

std::unique_ptr<Command> make_predict() { return std::make_unique<PredictCommand>(); }

}  // namespace aq::cli
