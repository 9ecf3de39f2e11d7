#pragma once

#include <string>

#include "aq/prepare/cluster_editing.hpp"
#include "aq/prepare/decompose.hpp"
#include "aq/prepare/weights.hpp"

// What editing, decomposition and weight learning did to a whole table.

namespace aq {

/// Notes each class's compression, and warns of the classes that have no row left.
void report_editing(const Table& table, const Representatives& edited, const Monitor& monitor);

/// "2 classes in 5 subclasses: a (3), b (2)".
std::string decomposition_summary(const Table& table, const Decomposition& decomposition);

/// The score before and after, and the round that was kept.
std::string weights_summary(const LearntWeights& learnt, Evaluator evaluator);

/// `round,score` and a column for each attribute.
std::string weight_rounds_csv(const Schema& schema, const LearntWeights& learnt);

}  // namespace aq
