#include "cli/options/prediction_options.hpp"

#include "cli/io/console.hpp"

namespace aq::cli {

void define_id(Options& options, PredictionOptions& predictions) {
  options.value("--id", "COLUMN", predictions.id,
                "Name each row by this column in place of its number");
}

void define_probabilities(Options& options, bool& probabilities) {
  options.flag("--probabilities", probabilities, "Add a column p_CLASS for each class");
}

void define_reasons(Options& options, std::size_t& reasons) {
  options
      .value("--reasons", "N", reasons,
             "Add reason_1 to reason_N: the rules that did most for the prediction")
      .at_least(1)
      .at_most(100)
      .defaults_to("none");
}

void define_prediction_options(Options& options, PredictionOptions& predictions) {
  options.flag("--append", predictions.append,
               "Keep every column of the table, and add the predictions");
  define_probabilities(options, predictions.probabilities);
}

void print_error_rate(ErrorCount errors, const Monitor& monitor) {
  if (errors.unknown > 0) {
    monitor.warn(aq::format(
        "{} a class that was not learnt, so {}: check the spelling of the labels",
        counted(errors.unknown, "row has", "rows have"),
        errors.rows > 0 ? "the errors are counted on the others alone" : "no errors are counted"));
  }
  if (errors.rows > 0 && monitor.on_note) print_aside(error_rate_text(errors));
}

}  // namespace aq::cli
