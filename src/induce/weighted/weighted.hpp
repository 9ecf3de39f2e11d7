#pragma once

#include <optional>

#include "aq/induce/induce.hpp"
#include "induce/cases/training_set.hpp"

namespace aq::weighted {

inline bool votes_by_odds(const InduceOptions& options) {
  return options.voting.value_or(default_voting(options)).scheme == Scheme::odds;
}

/// A compact set, a scorecard or an ensemble, for `voting odds`. With two concepts, `positive` is
/// the one that all rules speak of.
RuleSet learn_rules(const TrainingSet& cases, std::optional<Code> positive,
                    const InduceOptions& options, const Monitor& monitor);

}  // namespace aq::weighted
