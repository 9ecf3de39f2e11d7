#pragma once

#include <optional>

#include "aq/core/monitor.hpp"
#include "aq/induce/induce.hpp"
#include "aq/validate/scorecard.hpp"

namespace aq {

/// Adds `rows` of the table to the scorecard, by the table's row weights. `estimates` runs parallel
/// to them.
void add_estimates(Scorecard& scorecard, const Table& table, RowSpan rows,
                   const Estimates& estimates);

/// Tests a model, made for the table's schema, on `rows`. If `kept` is given, it gets the
/// estimates, with a probability for each of the table's classes.
Scorecard score_rows(const Classifier& model, const Table& table, RowSpan rows,
                     std::optional<Code> positive, const Monitor& monitor = {},
                     Estimates* kept = nullptr);

/// The same for rules that were learnt with these options from other rows of the table.
Scorecard score_rules(const RuleSet& rules, const Table& table, RowSpan rows,
                      const InduceOptions& options);

}  // namespace aq
