#pragma once

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "aq/rules/binding.hpp"
#include "aq/rules/matcher.hpp"
#include "aq/table/case_reader.hpp"
#include "aq/table/table.hpp"

namespace aq {

/// Counts, batch by batch, the cases that each rule matches as it would when classifying.
class CoverageCounter {
 public:
  CoverageCounter(const RuleSet& rules, const Schema& coding);

  /// `classes` are coded like the cases. One that the rules do not know is wrong for every rule; a
  /// case whose class is missing is not counted.
  void add(const Cases& cases, std::span<const Cell> classes);

  const std::vector<Coverage>& coverages() const { return coverages_; }

  /// Puts the counts and the class sizes into the rule set that they were made for.
  void update(RuleSet& rules) const;

 private:
  Matcher matcher_;
  AnswerKey key_;
  std::vector<Code> decisions_;
  std::vector<Coverage> coverages_;
  /// Empty unless the rules are a decision list.
  std::vector<Coverage> decided_;
  std::vector<std::size_t> class_sizes_;
};

/// Each rule's coverage of `rows`. The table is matched by name, and need not be the training one.
std::vector<Coverage> count_coverage(const RuleSet& rules, const Table& table, RowSpan rows);

/// Replaces the rules' counts and the class sizes by those in `rows`.
void recount(RuleSet& rules, const Table& table, RowSpan rows);

/// The same for all the rows with a decision that a reader by the rules' own schema has left.
/// Rules from LERS, which know only the values and classes that they name, learn the others.
void recount(RuleSet& rules, CaseReader& reader);

/// Wilson's 95% interval for a share observed in a positive number of trials.
std::pair<double, double> wilson_interval(double share, double trials);

/// How far a rule's counts can be trusted.
struct Reliability {
  double precision = 0;
  /// Wilson's 95% interval for the precision.
  double low = 0;
  double high = 0;
  /// The precision over the class's share of all rows.
  double lift = 0;
};

/// For a coverage that matched something. `class_share` must be positive for a finite lift.
Reliability reliability(const Coverage& coverage, double class_share);

/// Each class's share of the training rows.
std::vector<double> class_shares(const RuleSet& rules);

}  // namespace aq
