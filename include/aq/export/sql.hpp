#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "aq/rules/rule_set.hpp"

namespace aq {

enum class Dialect : std::uint8_t { sqlite, postgres, spark };

struct SqlOptions {
  Dialect dialect = Dialect::sqlite;
  /// One name, or plain names joined by dots: `sales.customers`.
  std::string table = "cases";
  /// Adds `p_CLASS` for each class.
  bool probabilities = false;
  /// Adds this many columns, from `reason_1`.
  std::size_t reasons = 0;
  /// Goes before the name of each new column. The query fails on a table that has such a name.
  std::string prefix;
};

/// One SELECT that returns the table's columns and `predicted`, the class that RuleClassifier gives
/// to the cells as CaseReader reads them. The new columns are NULL where a cell cannot be read.
std::string rules_as_sql(const RuleSet& rules, const SqlOptions& options);

inline std::string rules_as_sql(const RuleSet& rules, Dialect dialect, std::string_view table) {
  return rules_as_sql(rules, {.dialect = dialect, .table = std::string(table)});
}

}  // namespace aq
