#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "induce/cases/term.hpp"
#include "induce/weighted/search/cuts.hpp"

namespace aq::weighted {

/// What the user asks of every rule.
struct RuleLimits {
  std::size_t conditions = 0;
  std::size_t strength = 1;
  /// The conditions from which a search starts, or that a split tries.
  std::size_t width = 1;
  /// By attribute.
  std::vector<Trend> trends;

  /// The sign that the weight of a rule with this term must have.
  Trend required_sign(const Term& term) const;
  /// Whether a rule goes against no trend.
  bool allows(std::span<const Term> terms, double weight) const;

  /// A rule against a concept may match none of its cases, unless a strength is asked for.
  bool is_strong(Coverage coverage) const {
    return coverage.matched > 0 && (strength <= 1 || coverage.right >= strength);
  }
};

/// The terms of a rule in the order of their choice. An attribute may have several, as a range has
/// one for each end.
using Conjunction = std::vector<Term>;

bool tests(std::span<const Term> terms, std::uint32_t attribute);
std::size_t tested_attributes(std::span<const Term> terms);

/// A term for each attribute, in column order.
std::vector<Term> merged(std::span<const Term> terms);

/// The known cells that an end of a range, or a list, leaves out.
Term opposite(const Term& term);

void find_cases(const TrainingSet& cases, std::span<const Term> terms, RowSet& rows);
Coverage count_cases(const TrainingSet& cases, const RowSet& rows, std::size_t concept_index);

}  // namespace aq::weighted
