#pragma once

#include "aq/report/predictions.hpp"
#include "cli/options/options.hpp"

namespace aq::cli {

void define_id(Options& options, PredictionOptions& predictions);
void define_probabilities(Options& options, bool& probabilities);
void define_reasons(Options& options, std::size_t& reasons);

/// `--append` and `--probabilities`.
void define_prediction_options(Options& options, PredictionOptions& predictions);

/// The error rate, on standard error, unless no row had a decision or the monitor is quiet.
void print_error_rate(ErrorCount errors, const Monitor& monitor);

}  // namespace aq::cli
