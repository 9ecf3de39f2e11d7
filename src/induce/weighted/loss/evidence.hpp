#pragma once

#include <optional>

#include "induce/weighted/loss/odds.hpp"

// What a table's rows may be taken to show.

namespace aq::weighted {

/// An attribute-concept value stands for the values of its row's class, so to fit weights to it
/// would be to tell them the class. This makes it a do-not-care value, which is how it classifies.
/// Nothing if the table has none.
std::optional<Table> without_concept_values(const Table& table);

/// How many rows each case counts as. Row weights are counts if they are whole, and either small or
/// those of an aggregated table, where rows that are alike differ in class. Others, such as a
/// survey's, say how much a row matters and not how often it was seen. Taken as counts they would
/// make noise look certain, so they are scaled to add up to Kish's effective number of rows.
CaseWeights case_weights(const TrainingSet& cases);

}  // namespace aq::weighted
