#pragma once

#include <string_view>
#include <vector>

#include "aq/rules/rule_set.hpp"
#include "rules/files/name_codes.hpp"
#include "rules/files/rule_scanner.hpp"

namespace aq {

/// What the header of our rule file declares, by which its rules are then read.
struct Declarations {
  /// Without rules as yet.
  RuleSet rules;
  NameCodes classes;
  NameCodes attributes;
  /// By attribute.
  std::vector<NameCodes> values;

  /// Reads the name of a class.
  Code read_class(RuleScanner& scanner) const;
};

/// Reads the current line into `declared` if it is a header line.
bool read_header_line(RuleScanner& scanner, Declarations& declared);

Condition read_condition(RuleScanner& scanner, Declarations& declared);

}  // namespace aq
