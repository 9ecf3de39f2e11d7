#pragma once

#include <vector>

#include "aq/rules/negation.hpp"
#include "aq/rules/rule_set.hpp"
#include "induce/cases/term.hpp"

namespace aq {

/// States clauses in the table's own names and numbers, with nothing from rows outside the
/// training set. Domains are made as they are needed.
class Statement {
 public:
  Statement(const TrainingSet& cases, Negation negation);

  /// The condition's `attribute` is the column, and its values are codes of attribute().
  Condition condition(const Term& term);
  const Attribute& attribute(std::size_t column);

  /// The schema, class sizes and rules. Classes are the concepts.
  RuleSet rule_set(const std::vector<Clause>& clauses);

 private:
  struct Domain {
    Attribute attribute;
    /// The column's code of each value; and for each of the column's codes, its own.
    std::vector<Code> column_codes;
    std::vector<Code> own_codes;
    bool is_made = false;
  };

  const Domain& domain(std::size_t column);
  Condition interval_condition(const Term& term) const;

  const TrainingSet& cases_;
  Negation negation_;
  std::vector<Domain> domains_;
};

/// Fitted figures have two decimals in the file, and so in the model.
double in_hundredths(double figure);

/// The roundest number near the middle of the gap that is at least `lower` and below `upper`.
double round_threshold(double lower, double upper);

}  // namespace aq
