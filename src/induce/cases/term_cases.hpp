#pragma once

#include "induce/cases/term.hpp"

namespace aq {

/// Removes from `rows` the cases that do not satisfy the term.
void narrow(const TrainingSet& cases, RowSet& rows, const Term& term);

}  // namespace aq
