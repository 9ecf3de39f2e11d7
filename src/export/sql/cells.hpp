#pragma once

#include <string>

#include "aq/rules/rule_set.hpp"
#include "export/sql/query.hpp"

namespace aq::sql {

/// A query whose first step reads each cell that the rules test.
struct Cells {
  Query query;
  /// By attribute, its column in that step: a nominal value as the rules spell it, a number, or a
  /// date in seconds since 1970. Missing cells are NULL.
  Expressions columns;
  /// True if some cell of the row could not be read; empty if none can fail.
  std::string is_unreadable;
};

/// Every attribute of the rules must be in use. Names that later steps give must start with `_`.
Cells read_cells(const RuleSet& rules, Syntax syntax, std::string_view table);

}  // namespace aq::sql
