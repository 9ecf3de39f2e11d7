#include "aq/classify/rule_classifier.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "aq/core/parallel.hpp"
#include "aq/rules/reasons.hpp"

namespace aq {
namespace {

constexpr std::size_t cases_per_task = 8 * RowBits::capacity;
constexpr std::size_t partial_rules_named = 3;
constexpr std::size_t most_rules_named = 100;

/// Appends the strongest reasons for a class, at `most` so many.
void add_reasons(const RuleSet& rules, std::uint32_t set, const Tally& tally, Code predicted,
                 std::size_t most, std::vector<Reason>& reasons) {
  const auto start = std::ssize(reasons);
  double least = 0;
  for (const Ballot& ballot : tally.fired) {
    if (std::abs(static_cast<double>(ballot.vote)) <= least) continue;
    const auto effect =
        static_cast<double>(reason_sign(rules, rules.rules[ballot.rule], predicted) * ballot.vote);
    if (effect <= least) continue;
    // Of equal effects, the earlier rule stays ahead.
    reasons.insert(std::ranges::upper_bound(reasons.begin() + start, reasons.end(), effect,
                                            std::greater{}, &Reason::effect),
                   {{set, ballot.rule}, tally.match == Match::partial, effect});
    if (reasons.size() - start > most) reasons.pop_back();
    if (reasons.size() - start == most) least = reasons.back().effect;
  }
}

/// Hundreds of an ensemble's rules match each row, and a list of them all would tell nobody
/// anything. The files of version 1 have always had that list.
bool names_only_heaviest(const RuleSet& rules) {
  return rules.voting.scheme == Scheme::odds && rules.rules.size() > most_rules_named &&
         !rules.has_version_1_votes;
}

void name_rules(const RuleSet& rules, std::uint32_t set, const Tally& tally,
                std::vector<FiredRule>& named) {
  if (names_only_heaviest(rules)) {
    for (const std::uint32_t rule : tally.heaviest) named.push_back({set, rule});
    return;
  }
  if (tally.match != Match::partial) {
    const std::size_t start = named.size();
    named.resize(start + tally.fired.size());
    std::ranges::transform(tally.fired, named.begin() + start,
                           [set](const Ballot& ballot) { return FiredRule{set, ballot.rule}; });
    return;
  }
  thread_local std::vector<Reason> best;
  best.clear();
  add_reasons(rules, set, tally, tally.elected, partial_rules_named, best);
  for (const Reason& reason : best) named.push_back(reason.fired);
}

/// The class that most rule sets predict for one case.
Code elect(const std::vector<Verdicts>& sets, std::size_t row) {
  Code winner = 0;
  std::pair<std::size_t, double> most{0, 0};
  for (const Verdicts& set : sets) {
    const Code candidate = set.predictions[row].decision;
    std::pair<std::size_t, double> backing{0, 0};
    for (const Verdicts& other : sets) {
      if (other.predictions[row].decision != candidate) continue;
      ++backing.first;
      backing.second += other.predictions[row].confidence;
    }
    if (backing > most) winner = candidate;
    most = std::max(most, backing);
  }
  return winner;
}

/// Sets the outcome of the rule sets' vote on the next case.
void combine(const std::vector<Verdicts>& sets, std::size_t row, std::size_t reasons,
             Verdicts& result) {
  const Code winner = elect(sets, row);
  const std::span<double> mean = result.of(row);
  Match match = Match::none;
  std::size_t longest = 0;
  for (const Verdicts& set : sets) {
    std::ranges::transform(mean, set.of(row), mean.begin(), std::plus{});
    if (set.predictions[row].decision == winner) match = std::min(match, set.matches[row]);
    result.rules.append_range(set.fired(row));
    longest = std::max(longest, set.reasons_for(row).size());
  }
  for (double& sum : mean) sum /= static_cast<double>(sets.size());
  // The votes of different sets are in different units, so only their ranks compare.
  for (std::size_t rank = 0; rank < longest; ++rank) {
    for (const Verdicts& set : sets) {
      const std::span<const Reason> own = set.reasons_for(row);
      if (reasons == 0 || set.predictions[row].decision != winner || rank >= own.size()) continue;
      result.reasons.push_back(own[rank]);
      --reasons;
    }
  }
  result.predictions[row] = {winner, mean[winner]};
  result.matches.push_back(match);
  result.rule_ends.push_back(result.rules.size());
  result.reason_ends.push_back(result.reasons.size());
}

}  // namespace

RuleClassifier::RuleClassifier(RuleSet rules, const Schema& coding) : decision_(coding.decision) {
  add(std::move(rules), coding);
  make_key();
}

RuleClassifier::RuleClassifier(std::vector<RuleSet> sets, const Schema& coding)
    : decision_(coding.decision) {
  for (RuleSet& rules : sets) add(std::move(rules), coding);
  make_key();
}

void RuleClassifier::add(RuleSet rules, const Schema& coding) {
  classes_.push_back(absorb_values(rules.schema.decision, decision_));
  voters_.emplace_back(std::move(rules), coding);
}

void RuleClassifier::make_key() {
  // There is a rest only if every set has the same one.
  Code rest = Cell::unseen;
  for (std::size_t set = 0; set < voters_.size(); ++set) {
    const std::optional<Code> own = rest_class(voters_[set].rules());
    const Code code = own ? classes_[set][*own] : Cell::unseen;
    rest = set == 0 || code == rest ? code : Cell::unseen;
  }
  std::vector<Code> right(decision_.values.size(), Cell::unseen);
  if (rest == Cell::unseen) std::ranges::iota(right, Code{0});
  for (const Code own : classes_.front()) right[own] = own;
  key_ = {std::move(right), rest};
}

Verdicts RuleClassifier::judge_by(std::size_t set, const Cases& cases, std::size_t first,
                                  std::size_t last, Grounds wanted) const {
  const RuleSet& rules = voters_[set].rules();
  const std::vector<Code>& classes = classes_[set];
  Verdicts verdicts{{last - first, wanted.probabilities ? decision_.values.size() : 0}};
  verdicts.matches.reserve(last - first);
  if (wanted.rules) verdicts.rule_ends.reserve(last - first);
  const auto record = [&](std::size_t row, const Tally& tally) {
    verdicts.predictions[row - first] = {classes[tally.decision],
                                         tally.probabilities[tally.decision]};
    verdicts.matches.push_back(tally.match);
    for (Code code = 0; wanted.probabilities && code < classes.size(); ++code) {
      verdicts.of(row - first)[classes[code]] = tally.probabilities[code];
    }
    if (wanted.rules) {
      name_rules(rules, set, tally, verdicts.rules);
      verdicts.rule_ends.push_back(verdicts.rules.size());
    }
    if (wanted.reasons > 0) {
      add_reasons(rules, set, tally, tally.decision, wanted.reasons, verdicts.reasons);
      verdicts.reason_ends.push_back(verdicts.reasons.size());
    }
  };
  voters_[set].tally(cases, first, last, record,
                     (wanted.rules && !names_only_heaviest(rules)) || wanted.reasons > 0);
  return verdicts;
}

Verdicts RuleClassifier::judge(const Cases& cases, std::size_t first, std::size_t last,
                               Grounds wanted) const {
  if (voters_.size() == 1) return judge_by(0, cases, first, last, wanted);
  wanted.probabilities = true;
  std::vector<Verdicts> sets;
  sets.reserve(voters_.size());
  for (std::size_t set = 0; set < voters_.size(); ++set) {
    sets.push_back(judge_by(set, cases, first, last, wanted));
  }
  Verdicts result{{last - first, decision_.values.size()}};
  for (std::size_t row = 0; row < last - first; ++row) combine(sets, row, wanted.reasons, result);
  return result;
}

Estimates RuleClassifier::judge_all(const Cases& cases, bool with_probabilities) const {
  Estimates all(cases.size(), with_probabilities ? decision_.values.size() : 0);
  const auto judge_run = [&](std::size_t first, std::size_t last) {
    const Verdicts run =
        judge(cases, first, last, {.rules = false, .probabilities = with_probabilities});
    std::ranges::copy(run.predictions, &all.predictions[first]);
    if (with_probabilities) std::ranges::copy(run.probabilities, all.of(first).data());
  };
  parallel_for_runs(cases.size(), cases_per_task, cases.size() > cases_per_task, judge_run);
  return all;
}

std::vector<Prediction> RuleClassifier::classify(const Cases& cases) const {
  return judge_all(cases, false).predictions;
}

Estimates RuleClassifier::estimate(const Cases& cases) const { return judge_all(cases, true); }

ModelSize RuleClassifier::size() const {
  ModelSize size;
  for (const Voter& voter : voters_) {
    size.rules += voter.rules().rules.size();
    size.conditions += voter.rules().condition_count();
    size.values += voter.rules().value_count();
  }
  return size;
}

}  // namespace aq
