#include "aq/rules/voter.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace aq {
namespace {

double shrunk_precision(const Rule& rule) {
  const double doubt = 1 + 0.5 * static_cast<double>(rule.conditions.size());
  return (static_cast<double>(rule.coverage.right) + doubt / 2) /
         (static_cast<double>(rule.coverage.matched) + doubt);
}

}  // namespace

/// One thread's counting of votes, a block of cases at a time.
class Voter::Count {
 public:
  explicit Count(const Voter& voter)
      : voter_(voter),
        voting_(voter.rules_.voting),
        block_(voter.matcher_),
        used_words_(voter.decisions_.size() / 64 + 1),
        ballots_(voter.decisions_.size()),
        supports_(voter.tie_order_.size()) {}

  /// Finds the rules that match each row of the block completely; returns the number of rows.
  std::size_t load(const Cases& cases, std::size_t first) {
    const std::size_t size = block_.load(cases, first);
    width_ = block_.match_all(matches_);
    return size;
  }

  Tally tally(std::size_t row) {
    const std::span<const Ballot> complete = match_completely(row);
    if (!complete.empty()) {
      Tally result = add_up(complete, Match::complete);
      if (voting_.scheme == Scheme::first) result.decision = voter_.decisions_[complete[0].rule];
      result.precision = best_precision(complete, result.decision);
      return result;
    }
    if (has_partial_matching(voting_)) {
      block_.count_satisfied(row, satisfied_);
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
  std::span<const Ballot> match_completely(std::size_t row) {
    // Most words are empty, in no order that a branch could learn: list the others first.
    const std::uint64_t* const words = matches_.data() + row * width_;
    std::size_t used = 0;
    for (std::uint32_t word = 0; word < width_; ++word) {
      used_words_[used] = word;
      used += static_cast<std::size_t>(words[word] != 0);
    }
    Ballot* next = ballots_.data();
    for (const std::uint32_t word : std::span(used_words_).first(used)) {
      for (std::uint64_t bits = words[word]; bits != 0; bits &= bits - 1) {
        const std::uint32_t rule = 64 * word + std::countr_zero(bits);
        *next++ = {rule, voter_.votes_.rules[rule].complete};
        if (voting_.scheme == Scheme::first) return {ballots_.data(), next};
      }
    }
    return {ballots_.data(), next};
  }

  std::span<const Ballot> match_partly() {
    const Matcher& matcher = voter_.matcher_;
    Ballot* next = ballots_.data();
    for (std::uint32_t rule = 0; rule < ballots_.size(); ++rule) {
      const Vote held =
          satisfied_[matcher.first_condition(rule + 1)] - satisfied_[matcher.first_condition(rule)];
      const RuleVote& vote = voter_.votes_.rules[rule];
      *next = {rule, voting_.matching_factor ? held * vote.per_condition : vote.complete};
      next += static_cast<int>(held > 0);
    }
    return {ballots_.data(), next};
  }

  std::span<const Ballot> estimate_probabilities() {
    const Matcher& matcher = voter_.matcher_;
    for (std::uint32_t rule = 0; rule < ballots_.size(); ++rule) {
      double score = voter_.scores_[rule];
      for (std::size_t i = matcher.first_condition(rule); i < matcher.first_condition(rule + 1);
           ++i) {
        score *= satisfied_[i + 1] > satisfied_[i] ? 1 : voter_.allowances_[i];
      }
      const double scale = voter_.votes_.unit * class_cost(voter_.rules_, voter_.decisions_[rule]);
      ballots_[rule] = {rule, aq_vote(score, scale)};
    }
    return ballots_;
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

  double best_precision(std::span<const Ballot> ballots, Code winner) const {
    double best = 0;
    for (const Ballot& ballot : ballots) {
      // A product, since no branch could learn whose rule comes next.
      const auto is_own = static_cast<double>(voter_.decisions_[ballot.rule] == winner);
      best = std::max(best, is_own * voter_.precisions_[ballot.rule]);
    }
    return best;
  }

  const Voter& voter_;
  const Voting voting_;
  Matcher::Block block_;
  std::vector<std::uint64_t> matches_;
  std::size_t width_ = 0;
  std::vector<std::uint32_t> used_words_;
  std::vector<std::uint32_t> satisfied_;
  std::vector<Ballot> ballots_;
  std::vector<Vote> supports_;
};

Voter::Voter(RuleSet rules, const Schema& coding)
    : rules_(std::move(rules)),
      matcher_(rules_, coding),
      votes_(rule_votes(rules_)),
      tie_order_(tie_order(rules_)) {
  decisions_.reserve(rules_.rules.size());
  precisions_.reserve(rules_.rules.size());
  for (const Rule& rule : rules_.rules) {
    decisions_.push_back(rule.decision);
    precisions_.push_back(shrunk_precision(rule));
  }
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
