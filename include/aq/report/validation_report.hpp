#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "aq/validate/validation.hpp"

namespace aq {

struct ValidatedTable {
  std::string name;
  Validation validation;
};

/// One learner, under its label, on at least one table.
struct ValidationReport {
  std::string label;
  std::vector<ValidatedTable> tables;
};

std::string validation_text(const ValidationReport& report);
/// A row for each fold, as read_runs reads them.
std::string validation_csv(const ValidationReport& report);
/// An object for one table, an array of them for several.
std::string validation_json(const ValidationReport& report);
/// A self-contained HTML page.
std::string validation_page(const ValidationReport& report);

/// The predictions that the validations kept, as CSV:
/// `table,repeat,fold,row,actual,predicted,p_CLASS...`. A class that a table lacks has empty cells.
void write_tested_rows(const ValidationReport& report,
                       const std::function<void(std::string_view)>& sink);

/// Where every row got the same class, a sentence that says so and what to do; else empty.
std::string one_class_remark(const Validation& validation);

/// For a figure that the scorecard lacks, the reason.
std::string why_undefined(const Scorecard& scores, Figure figure);

/// The overall figures on held-out rows, as short lines for a rule file's comments.
std::vector<std::string> held_out_remarks(const Scorecard& scores);

}  // namespace aq
