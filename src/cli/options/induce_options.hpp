#pragma once

#include "aq/induce/induce.hpp"
#include "cli/options/options.hpp"
#include "cli/options/voting_options.hpp"

namespace aq::cli {

/// The options of the rule learners, but for `--learner` and `--seed`, which a command shares with
/// its other steps.
class InduceArguments {
 public:
  /// Starts help sections of its own. `learns_rules` is for a command that has other learners too.
  void define(Options& options, const Need& learns_rules = {});

  /// What was given, apart from the voting.
  InduceOptions& given() { return induce_; }

  InduceOptions resolve() const;

 private:
  InduceOptions induce_;
  VotingArguments voting_;
};

}  // namespace aq::cli
