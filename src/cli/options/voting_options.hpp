#pragma once

#include <array>
#include <optional>

#include "aq/rules/voting.hpp"
#include "cli/options/options.hpp"

namespace aq::cli {

/// `--voting` and the four switches of LERS's checker.
class VotingArguments {
 public:
  /// Starts the help section "Voting".
  void define(Options& options);

  bool given() const;

  /// The voting of rules that were `made_for` another. `--voting` starts afresh, and the switches
  /// add to either. A UsageError if there is a switch and the scheme is not LERS's.
  Voting over(Voting made_for) const;

 private:
  std::optional<Scheme> scheme_;
  std::array<bool, lers_switches.size()> switched_{};
};

}  // namespace aq::cli
