#pragma once

#include "aq/table/read_options.hpp"
#include "cli/options/options.hpp"

// define_table_options and define_case_options start the help section "Reading tables".

namespace aq::cli {

/// The reading options of a command that infers column types: one that calls read_table.
void define_table_options(Options& options, ReadOptions& read);

/// Those of them that also apply to columns in memory, `--decision` aside.
void define_column_options(Options& options, ReadOptions& read);

/// Adds `--row-weights` to the current section, for a command that can honour it.
Option& define_row_weights_option(Options& options, ReadOptions& read);

/// Those of a command whose types come from a rule file: one that only uses a CaseReader.
void define_case_options(Options& options, ReadOptions& read);

}  // namespace aq::cli
