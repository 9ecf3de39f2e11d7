#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "aq/rules/negation.hpp"
#include "aq/rules/rule_set.hpp"
#include "induce/cases/term.hpp"

namespace aq {

/// Where a threshold goes in the gap between two training values.
enum class Thresholds : std::uint8_t {
  midway,    ///< At the roundest number near the middle.
  whole,     ///< The same, but a whole number among whole numbers, and `= 0` or `= 1` for a flag.
  roundest,  ///< The same, and anywhere in a gap so narrow that its middle is no safer.
};

/// States clauses in the table's own names and numbers, with nothing from rows outside the
/// training set. Domains are made as they are needed.
class Statement {
 public:
  Statement(const TrainingSet& cases, Negation negation, Thresholds thresholds = Thresholds::whole);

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
    /// Of a number's training values.
    bool is_whole = false;
    bool is_flag = false;
    double range = 0;
    bool is_made = false;
  };

  const Domain& domain(std::size_t column);
  void describe_numbers(std::size_t column);
  std::optional<double> threshold_before(std::size_t column, Code cut) const;
  Condition interval_condition(const Term& term) const;

  const TrainingSet& cases_;
  Negation negation_;
  Thresholds thresholds_;
  std::vector<Domain> domains_;
};

/// Fitted figures have two decimals in the file, and so in the model.
double in_hundredths(double figure);

/// The roundest number near the middle of the gap that is at least `lower` and below `upper`.
double round_threshold(double lower, double upper);

}  // namespace aq
