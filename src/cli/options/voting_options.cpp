#include "cli/options/voting_options.hpp"

#include <algorithm>

#include "aq/core/error.hpp"

namespace aq::cli {

void VotingArguments::define(Options& options) {
  options.section("Voting");
  options
      .choice<Scheme>("--voting", "SCHEME", scheme_, {scheme_names.begin(), scheme_names.end()},
                      "How rules vote: by LERS's support, by their precision, by AQ15's estimate "
                      "of probability, the first that matches, or by adding log-odds")
      .defaults_to("what the rules were made for");
  // In the order of lers_switches.
  options.flag("--no-matching-factor", switched_[0], "LERS: a partly matched rule votes in full");
  options.flag("--no-specificity", switched_[1], "LERS: do not multiply votes by specificity");
  options.flag("--no-support", switched_[2], "LERS: the best single rule decides, not the sum");
  options.flag("--conditional-probability", switched_[3],
               "LERS: vote with right / matched in place of strength");
}

bool VotingArguments::given() const {
  return scheme_ || std::ranges::find(switched_, true) != switched_.end();
}

Voting VotingArguments::over(Voting made_for) const {
  Voting voting = scheme_ ? Voting{*scheme_} : made_for;
  for (std::size_t i = 0; i < switched_.size(); ++i) {
    if (!switched_[i]) continue;
    const auto& [name, setting] = lers_switches[i];
    if (voting.scheme != Scheme::lers) {
      throw UsageError(aq::format("--{} applies only with --voting lers, and the voting here is {}",
                                  name, scheme_name(voting.scheme)));
    }
    voting.*setting = !(Voting{}.*setting);
  }
  return voting;
}

}  // namespace aq::cli
