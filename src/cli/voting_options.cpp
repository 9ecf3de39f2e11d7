#include "cli/voting_options.hpp"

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
  constexpr std::array<std::string_view, lers_switches.size()> help = {
      "LERS: a partly matched rule votes in full", "LERS: do not multiply votes by specificity",
      "LERS: the best single rule decides, not the sum",
      "LERS: vote with right / matched in place of strength"};
  for (std::size_t i = 0; i < help.size(); ++i) {
    options.flag(aq::format("--{}", lers_switches[i].first), switched_[i], std::string(help[i]));
  }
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
