#include "aq/rules/voter.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "aq/rules/threshold.hpp"

namespace aq {

/// One thread's counting of votes, a block of cases at a time.
class Voter::Count {
 public:
  Count(const Voter& voter, bool with_ballots)
      : voter_(voter),
        voting_(voter.rules_.voting),
        by_odds_(voting_.scheme == Scheme::odds),
        block_(voter.matcher_),
        used_words_(voter.decisions_.size() / 64 + 1),
        probabilities_(voter.tie_order_.size()) {
    const auto open = [&](Poll& poll, const Votes& votes, bool lists_rules) {
      poll.votes = &votes;
      poll.lists_rules = lists_rules;
      poll.ballots.resize(lists_rules ? votes.rules.size() : 0);
      poll.supports.resize(probabilities_.size());
    };
    open(poll_, voter.votes_, with_ballots || !by_odds_);
    if (voter.plain_votes_) open(plain_poll_, *voter.plain_votes_, !by_odds_);
  }

  /// Finds the rules that match each row of the block completely; returns the number of rows.
  std::size_t load(const Cases& cases, std::size_t first) {
    const std::size_t size = block_.load(cases, first);
    if (poll_.lists_rules) width_ = block_.match_all(matches_);
    if (by_odds_) voter_.sums_.add_up(block_, totals_);
    return size;
  }

  Tally tally(std::size_t row) {
    Tally result = count(row, poll_);
    const auto estimate = [&](const Tally& plain) {
      const bool needs_precision = !by_odds_ && plain.match == Match::complete;
      return voter_.estimator_.estimate(plain.match, plain.supports, plain.unit, plain.elected,
                                        needs_precision ? best_precision(plain) : 0,
                                        probabilities_);
    };
    result.raw =
        plain_poll_.votes == nullptr ? estimate(result) : estimate(count(row, plain_poll_));
    result.probabilities = probabilities_;
    const RuleSet& rules = voter_.rules_;
    result.decision = rules.threshold
                          ? class_at_threshold(probabilities_, positive_class(rules).value_or(0),
                                               *rules.threshold, voter_.tie_order_)
                          : result.elected;
    return result;
  }

 private:
  /// The room for a count by one set of votes.
  struct Poll {
    const Votes* votes = nullptr;
    bool lists_rules = false;
    std::vector<Ballot> ballots;
    std::vector<Vote> supports;
  };

  Tally count(std::size_t row, Poll& poll) {
    const std::span<const Ballot> complete =
        poll.lists_rules ? match_completely(row, poll) : std::span<const Ballot>();
    if (by_odds_ && totals_.matched[0].contains(row)) {
      for (Code code = 0; code < poll.supports.size(); ++code) {
        poll.supports[code] = poll.votes->bases[code] + totals_.sums[code][row];
      }
      Tally result = outcome(poll, complete, Match::complete);
      result.heaviest = totals_.heaviest(row);
      return result;
    }
    if (!complete.empty()) return add_up(poll, complete, Match::complete);
    if (has_partial_matching(voting_)) {
      if (&poll == &poll_) block_.count_satisfied(row, satisfied_);
      const Tally result = add_up(
          poll, voting_.scheme == Scheme::lers ? match_partly(poll) : estimate_probabilities(poll),
          Match::partial);
      if (poll.supports[result.elected] > 0) return result;
    }
    Tally result = add_up(poll, {}, Match::none);
    result.elected = voter_.rules_.otherwise;
    return result;
  }

  std::span<const Ballot> match_completely(std::size_t row, Poll& poll) {
    // Most words are empty, in no order that a branch could learn: list the others first.
    const std::uint64_t* const words = matches_.data() + row * width_;
    std::size_t used = 0;
    for (std::uint32_t word = 0; word < width_; ++word) {
      used_words_[used] = word;
      used += static_cast<std::size_t>(words[word] != 0);
    }
    const RuleVote* const votes = poll.votes->rules.data();
    const bool only_first = voting_.scheme == Scheme::first;
    Ballot* next = poll.ballots.data();
    for (const std::uint32_t word : std::span(used_words_).first(used)) {
      for (std::uint64_t bits = words[word]; bits != 0; bits &= bits - 1) {
        const std::uint32_t rule = 64 * word + std::countr_zero(bits);
        // The first rule decides whatever its weight.
        *next++ = {rule, only_first ? 1 : votes[rule].complete};
        if (only_first) return {poll.ballots.data(), next};
      }
    }
    return {poll.ballots.data(), next};
  }

  std::span<const Ballot> match_partly(Poll& poll) {
    const Matcher& matcher = voter_.matcher_;
    Ballot* next = poll.ballots.data();
    for (std::uint32_t rule = 0; rule < poll.ballots.size(); ++rule) {
      const Vote held =
          satisfied_[matcher.first_condition(rule + 1)] - satisfied_[matcher.first_condition(rule)];
      const RuleVote& vote = poll.votes->rules[rule];
      *next = {rule, voting_.matching_factor ? held * vote.per_condition : vote.complete};
      next += static_cast<int>(held > 0);
    }
    return {poll.ballots.data(), next};
  }

  std::span<const Ballot> estimate_probabilities(Poll& poll) {
    const Matcher& matcher = voter_.matcher_;
    for (std::uint32_t rule = 0; rule < poll.ballots.size(); ++rule) {
      double score = voter_.scores_[rule];
      for (std::size_t i = matcher.first_condition(rule); i < matcher.first_condition(rule + 1);
           ++i) {
        score *= satisfied_[i + 1] > satisfied_[i] ? 1 : voter_.allowances_[i];
      }
      const double cost = &poll == &poll_ ? class_cost(voter_.rules_, voter_.decisions_[rule]) : 1;
      poll.ballots[rule] = {rule, aq_vote(score, poll.votes->unit * cost)};
    }
    return poll.ballots;
  }

  Tally add_up(Poll& poll, std::span<const Ballot> ballots, Match match) const {
    std::ranges::copy(poll.votes->bases, poll.supports.begin());
    const bool best_only = best_rule_decides(voting_);
    for (const Ballot& ballot : ballots) {
      Vote& support = poll.supports[voter_.decisions_[ballot.rule]];
      support = best_only ? std::max(support, ballot.vote) : support + ballot.vote;
    }
    return outcome(poll, ballots, match);
  }

  Tally outcome(const Poll& poll, std::span<const Ballot> ballots, Match match) const {
    Code winner = voter_.tie_order_.front();
    Vote most = poll.supports[winner];
    for (const Code rival : voter_.tie_order_) {
      winner = poll.supports[rival] > most ? rival : winner;
      most = std::max(most, poll.supports[rival]);
    }
    return {winner, match, poll.supports, poll.votes->unit, ballots, winner};
  }

  double best_precision(const Tally& tally) const {
    double best = 0;
    for (const Ballot& ballot : tally.fired) {
      // A product, since no branch could learn whose rule comes next.
      const auto is_own = static_cast<double>(voter_.decisions_[ballot.rule] == tally.elected);
      best = std::max(best, is_own * voter_.precisions_[ballot.rule]);
    }
    return best;
  }

  const Voter& voter_;
  const Voting voting_;
  const bool by_odds_;
  Matcher::Block block_;
  std::vector<std::uint64_t> matches_;
  std::size_t width_ = 0;
  std::vector<std::uint32_t> used_words_;
  std::vector<std::uint32_t> satisfied_;
  Poll poll_;
  Poll plain_poll_;
  /// Only under Scheme::odds, where the two polls differ in their bases alone.
  WeightSums::Totals totals_{};
  std::vector<double> probabilities_;
};

Voter::Voter(RuleSet rules, const Schema& coding)
    : rules_(std::move(rules)),
      matcher_(rules_, coding),
      votes_(rule_votes(rules_)),
      estimator_(rules_),
      tie_order_(tie_order(rules_)) {
  if (!rules_.costs.empty()) plain_votes_ = plain_votes(rules_);
  if (rules_.voting.scheme == Scheme::odds) sums_ = {rules_, votes_};
  decisions_.reserve(rules_.rules.size());
  precisions_.reserve(rules_.rules.size());
  for (const Rule& rule : rules_.rules) {
    decisions_.push_back(rule.decision);
    precisions_.push_back(rule_precision(rule));
  }
  if (rules_.voting.scheme != Scheme::aq) return;
  scores_ = aq_scores(rules_);
  for (const Rule& rule : rules_.rules) {
    for (const Condition& condition : rule.conditions) {
      allowances_.push_back(aq_allowance(rules_.schema.attributes[condition.attribute], condition));
    }
  }
}

void Voter::tally(const Cases& cases, std::size_t first, std::size_t last, const Listener& listener,
                  bool with_ballots) const {
  Count count(*this, with_ballots);
  while (first < last) {
    const std::size_t size = std::min(count.load(cases, first), last - first);
    for (std::size_t row = 0; row < size; ++row) listener(first + row, count.tally(row));
    first += size;
  }
}

}  // namespace aq
