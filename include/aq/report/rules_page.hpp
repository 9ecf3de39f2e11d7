#pragma once

#include <optional>
#include <string>

#include "aq/validate/audit.hpp"

namespace aq {

/// What the page says of where its figures come from.
struct AuditSource {
  std::string table;
  std::string rule_file;
  /// The heading of the examples' first column.
  std::string id_name = "row";
  /// Whether the rows are the training rows. Unset: they are if is_training_table says so, and
  /// else the page says that they may be.
  std::optional<bool> training;
};

/// A self-contained HTML page.
std::string rules_page(const RuleSet& rules, const Audit& audit, const AuditSource& source);

/// A bare HTML table of the first 100 rules, to go inside another page, as of a notebook.
std::string rules_fragment(const RuleSet& rules);

}  // namespace aq
