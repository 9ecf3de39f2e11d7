#pragma once

#include "induce/cases/term.hpp"

// Which cases satisfy a term.

namespace aq {

/// Removes from `rows` the cases that do not satisfy the term.
void narrow(const TrainingSet& cases, RowSet& rows, const Term& term);

/// Removes those that whole bins rule out, and returns whether others may be left. Testing them one
/// by one is slow, and best left to finish_narrowing() once other terms have removed most.
bool narrow_by_bins(const TrainingSet& cases, RowSet& rows, const Term& term);
void finish_narrowing(const TrainingSet& cases, SparseRows& rows, const Term& term);

}  // namespace aq
