#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "aq/induce/induce.hpp"
#include "induce/cases/term.hpp"
#include "induce/exact/approximation.hpp"
#include "induce/exact/trace.hpp"

namespace aq {

/// One concept to cover exactly: all of its goal, and nothing else.
struct CoverTask {
  const TrainingSet& cases;
  const Approximations& approximations;
  std::size_t concept_index;
  const InduceOptions& options;
  const Monitor& monitor;
  /// Null when there is none.
  Trace* trace;
  /// Told how many more cases each rule has covered.
  std::function<void(std::size_t)> progress;
};

/// Goes through all the clauses in the given order, and drops each that has at most `spare` cases
/// which no other remaining one matches. The last in that order stays if it has any.
void drop_needless_clauses(const TrainingSet& cases, std::vector<Clause>& clauses, RowSpan order,
                           std::size_t spare = 0);

/// The same from the clause with fewest cases up: with cases to spare, AQ15's truncation.
void truncate_cover(const TrainingSet& cases, std::vector<Clause>& cover, std::size_t spare);

}  // namespace aq
