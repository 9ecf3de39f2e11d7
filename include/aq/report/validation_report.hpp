#pragma once

#include <string>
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

}  // namespace aq
