#pragma once

#include "aq/report/predictions.hpp"
#include "cli/options/options.hpp"

namespace aq::cli {

/// `--id` and `--append`.
void define_prediction_options(Options& options, PredictionOptions& predictions);

/// The error rate, on standard error, unless no row had a decision or the monitor is quiet.
void print_error_rate(ErrorCount errors, const Monitor& monitor);

}  // namespace aq::cli
