#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "aq/core/random.hpp"
#include "aq/rules/rule_set.hpp"
#include "aq/table/cases.hpp"

namespace aq::test {

struct RuleShape {
  std::size_t rules = 12;
  std::size_t attributes = 6;
  std::size_t classes = 3;
  std::size_t least_conditions = 1;
  std::size_t most_conditions = 4;
  /// Gives every rule a weight, of either sign or 0.
  bool weighted = false;
};

/// Nominal, number and date attributes in turn, with every kind of condition. Counts are small and
/// class sizes repeat, so that ties are common.
RuleSet random_rules(Random& random, const RuleShape& shape = {});

/// Cases with missing cells of the schema's kind, unseen values, and numbers on the thresholds.
Cases random_cases(Random& random, const Schema& schema, std::size_t rows);

/// LERS's voting with each setting of its switches, and the other schemes.
std::vector<Voting> every_voting();

/// Texts that break careless quoting.
const std::vector<std::string>& awkward_names();

/// Takes the names of attributes, values and classes from `names`, which are distinct and at least
/// as many as the longest of those lists.
void rename(Schema& schema, const std::vector<std::string>& names, Random& random);

}  // namespace aq::test
