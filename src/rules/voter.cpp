#include "aq/rules/voter.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

namespace aq {

std::string_view match_name(Match match) {
  return match == Match::complete ? "complete" : match == Match::partial ? "partial" : "default";
}

/// One thread's counting of votes, a block of cases at a time.
class Voter::Count {
 public:
  explicit Count(const Voter& voter)
      : voter_(voter),
        voting_(voter.rules_.voting),
        block_(voter.matcher_),
        supports_(voter.tie_order_.size()) {}

  /// Finds the rules that match each row of the block completely; returns the number of rows.
  std::size_t load(const Cases& cases, std::size_t first) {
    const std::size_t size = block_.load(cases, first);
    hits_.clear();
    starts_.fill(0);
    RowBits taken;
    for (std::uint32_t rule = 0; rule < voter_.decisions_.size(); ++rule) {
      const RowBits rows = block_.matching(rule) - taken;
      if (voting_.scheme == Scheme::first) taken = taken | rows;
      rows.for_each([&](std::uint32_t row) {
        hits_.push_back({row, rule});
        ++starts_[row];
      });
    }
    // A counting sort by row, filled from the back so that the ends become the starts.
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    complete_.resize(hits_.size());
    for (auto hit = hits_.rbegin(); hit != hits_.rend(); ++hit) {
      complete_[--starts_[hit->row]] = {hit->rule, voter_.votes_.rules[hit->rule].complete};
    }
    return size;
  }

  Tally tally(std::size_t row) {
    const std::span<const Ballot> complete(complete_.data() + starts_[row],
                                           starts_[row + 1] - starts_[row]);
    if (!complete.empty()) {
      Tally result = add_up(complete, Match::complete);
      if (voting_.scheme == Scheme::first) result.decision = voter_.decisions_[complete[0].rule];
      return result;
    }
    if (has_partial_matching(voting_)) {
      block_.count_satisfied(row, satisfied_);
      partial_.resize(voter_.decisions_.size());
      const Tally result =
          add_up(voting_.scheme == Scheme::lers ? match_partly() : estimate_probabilities(),
                 Match::partial);
      if (supports_[result.decision] > 0) return result;
    }
    Tally result = add_up({}, Match::none);
    result.decision = voter_.rules_.otherwise;
    return result;
  }

 private:
  struct Hit {
    std::uint32_t row;
    std::uint32_t rule;
  };

  std::span<const Ballot> match_partly() {
    const Matcher& matcher = voter_.matcher_;
    Ballot* next = partial_.data();
    for (std::uint32_t rule = 0; rule < partial_.size(); ++rule) {
      const Vote held =
          satisfied_[matcher.first_condition(rule + 1)] - satisfied_[matcher.first_condition(rule)];
      const RuleVote& vote = voter_.votes_.rules[rule];
      *next = {rule, voting_.matching_factor ? held * vote.per_condition : vote.complete};
      next += static_cast<int>(held > 0);
    }
    return {partial_.data(), next};
  }

  std::span<const Ballot> estimate_probabilities() {
    const Matcher& matcher = voter_.matcher_;
    for (std::uint32_t rule = 0; rule < partial_.size(); ++rule) {
      double score = voter_.scores_[rule];
      for (std::size_t i = matcher.first_condition(rule); i < matcher.first_condition(rule + 1);
           ++i) {
        score *= satisfied_[i + 1] > satisfied_[i] ? 1 : voter_.allowances_[i];
      }
      const double scale = voter_.votes_.unit * class_cost(voter_.rules_, voter_.decisions_[rule]);
      partial_[rule] = {rule, aq_vote(score, scale)};
    }
    return partial_;
  }

  Tally add_up(std::span<const Ballot> ballots, Match match) {
    std::ranges::copy(voter_.votes_.bases, supports_.begin());
    const bool best_only = best_rule_decides(voting_);
    for (const Ballot& ballot : ballots) {
      Vote& support = supports_[voter_.decisions_[ballot.rule]];
      support = best_only ? std::max(support, ballot.vote) : support + ballot.vote;
    }
    Code winner = voter_.tie_order_.front();
    Vote most = supports_[winner];
    for (const Code rival : voter_.tie_order_) {
      winner = supports_[rival] > most ? rival : winner;
      most = std::max(most, supports_[rival]);
    }
    return {winner, match, supports_, voter_.votes_.unit, ballots};
  }

  const Voter& voter_;
  const Voting voting_;
  Matcher::Block block_;
  std::vector<Hit> hits_;
  std::array<std::uint32_t, RowBits::capacity + 1> starts_{};
  std::vector<Ballot> complete_;
  std::vector<std::uint32_t> satisfied_;
  std::vector<Ballot> partial_;
  std::vector<Vote> supports_;
};

Voter::Voter(RuleSet rules, const Schema& coding)
    : rules_(std::move(rules)),
      matcher_(rules_, coding),
      votes_(rule_votes(rules_)),
      tie_order_(tie_order(rules_)) {
  decisions_.reserve(rules_.rules.size());
  for (const Rule& rule : rules_.rules) decisions_.push_back(rule.decision);
  if (rules_.voting.scheme != Scheme::aq) return;
  scores_ = aq_scores(rules_);
  for (const Rule& rule : rules_.rules) {
    for (const Condition& condition : rule.conditions) {
      allowances_.push_back(aq_allowance(rules_.schema.attributes[condition.attribute], condition));
    }
  }
}

void Voter::tally(const Cases& cases, std::size_t first, std::size_t last,
                  const Listener& listener) const {
  Count count(*this);
  while (first < last) {
    const std::size_t size = std::min(count.load(cases, first), last - first);
    for (std::size_t row = 0; row < size; ++row) listener(first + row, count.tally(row));
    first += size;
  }
}

}  // namespace aq
