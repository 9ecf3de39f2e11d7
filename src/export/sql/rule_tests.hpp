#pragma once

#include <string>
#include <vector>

#include "aq/rules/rule_set.hpp"
#include "export/sql/syntax.hpp"

namespace aq::sql {

/// The rules' conditions as tests of the cells that were read. A test is true exactly where its
/// condition holds, elsewhere false or NULL, and binds as tightly as AND.
class RuleTests {
 public:
  /// `columns` are by attribute.
  RuleTests(const RuleSet& rules, const Expressions& columns, Syntax syntax);

  const Expressions& of(std::size_t rule) const { return tests_[rule]; }
  std::string all_hold(std::size_t rule) const;

 private:
  std::vector<Expressions> tests_;
};

}  // namespace aq::sql
