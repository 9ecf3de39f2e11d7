#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "aq/core/monitor.hpp"
#include "aq/validate/fold_result.hpp"

// The CSV of validation results, with a row for each fold.

namespace aq {

/// One learner's results. Each table's folds are in order of repeat, split and fold.
struct Run {
  std::string name;
  std::map<std::string, std::vector<FoldResult>> tables;
};

std::string fold_csv_header();
std::string fold_csv_rows(std::string_view table, std::string_view label,
                          std::span<const FoldResult> folds);

/// A run for each label of each file, named by the label and, where labels clash, the file. Files
/// may be concatenations, in any order and with their headers. A fold given twice is an error; a
/// fold that is absent gets a warning.
std::vector<Run> read_runs(std::span<const std::string> paths, const Monitor& monitor = {});

}  // namespace aq
