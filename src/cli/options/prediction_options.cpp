#include "cli/options/prediction_options.hpp"

#include "cli/io/console.hpp"

namespace aq::cli {

void define_prediction_options(Options& options, PredictionOptions& predictions) {
  options.value("--id", "COLUMN", predictions.id,
                "Start each line with this column in place of the row number");
  options.flag("--append", predictions.append,
               "Keep every column of the table, and add the predictions");
}

void print_error_rate(ErrorCount errors, const Monitor& monitor) {
  if (errors.rows > 0 && monitor.on_note) print_aside(error_rate_text(errors));
}

}  // namespace aq::cli
