#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "aq/rules/rule_set.hpp"

namespace aq {

enum class Dialect : std::uint8_t { sqlite, postgres, spark };

/// One SELECT that returns the table's columns and `predicted`, the class that RuleClassifier
/// gives. Values must be spelt as in the rules, with NULL for missing.
///
/// `table` is one name, or plain names joined by dots: `sales.customers`.
std::string rules_as_sql(const RuleSet& rules, Dialect dialect, std::string_view table);

}  // namespace aq
