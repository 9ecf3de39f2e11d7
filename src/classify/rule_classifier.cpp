#include "aq/classify/rule_classifier.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "aq/core/parallel.hpp"
#include "aq/rules/binding.hpp"
#include "aq/rules/confidence.hpp"

namespace aq {
namespace {

constexpr std::size_t rows_per_task = 8 * RowBits::capacity;
constexpr std::size_t partial_rules_named = 3;

void name_rules(const RuleSet& rules, std::uint32_t set, const Tally& tally,
                std::vector<FiredRule>& named) {
  if (tally.match != Match::partial) {
    for (const Ballot& ballot : tally.fired) named.push_back({set, ballot.rule});
    return;
  }
  std::array<Ballot, partial_rules_named> best{};
  for (Ballot ballot : tally.fired) {
    if (ballot.vote <= best.back().vote) continue;
    if (rules.rules[ballot.rule].decision != tally.decision) continue;
    for (Ballot& other : best) {
      // Of equal votes, the earlier rule stays ahead.
      if (std::pair(other.vote, ballot.rule) < std::pair(ballot.vote, other.rule)) {
        std::swap(other, ballot);
      }
    }
  }
  for (const Ballot& ballot : best) {
    if (ballot.vote > 0) named.push_back({set, ballot.rule});
  }
}

/// Adds the outcome of the rule sets' vote on one case.
void elect(const std::vector<Verdicts>& sets, std::size_t row, std::size_t class_count,
           Verdicts& result) {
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
  // A set that disagrees spreads its doubt evenly over the other classes.
  double confidence = most.second;
  Match match = Match::none;
  for (const Verdicts& set : sets) {
    if (set.predictions[row].decision == winner) {
      match = std::min(match, set.matches[row]);
    } else {
      confidence += (1 - set.predictions[row].confidence) / static_cast<double>(class_count - 1);
    }
    const std::span<const FiredRule> fired = set.fired(row);
    result.rules.insert(result.rules.end(), fired.begin(), fired.end());
  }
  result.predictions.push_back({winner, confidence / static_cast<double>(sets.size())});
  result.matches.push_back(match);
  result.rule_ends.push_back(result.rules.size());
}

}  // namespace

RuleClassifier::RuleClassifier(RuleSet rules, const Schema& coding) : decision_(coding.decision) {
  add(std::move(rules), coding);
  find_rest();
}

RuleClassifier::RuleClassifier(std::vector<RuleSet> sets, const Schema& coding)
    : decision_(coding.decision) {
  for (RuleSet& rules : sets) add(std::move(rules), coding);
  find_rest();
}

void RuleClassifier::add(RuleSet rules, const Schema& coding) {
  classes_.push_back(absorb_values(rules.schema.decision, decision_));
  voters_.emplace_back(std::move(rules), coding);
}

void RuleClassifier::find_rest() {
  // There is a rest only if every set has the same one.
  for (std::size_t set = 0; set < voters_.size(); ++set) {
    const std::optional<Code> own = rest_class(voters_[set].rules().schema.decision);
    const Code rest = own ? classes_[set][*own] : Cell::unseen;
    rest_ = set == 0 || rest == rest_ ? rest : Cell::unseen;
  }
  scored_as_.assign(decision_.values.size(), rest_);
  if (rest_ == Cell::unseen) std::iota(scored_as_.begin(), scored_as_.end(), Code{0});
  for (const Code own : classes_.front()) scored_as_[own] = own;
}

Verdicts RuleClassifier::judge_by(std::size_t set, const Cases& cases, std::size_t first,
                                  std::size_t last, bool with_rules) const {
  const RuleSet& rules = voters_[set].rules();
  Verdicts verdicts;
  verdicts.predictions.reserve(last - first);
  verdicts.matches.reserve(last - first);
  verdicts.rule_ends.reserve(last - first);
  voters_[set].tally(cases, first, last, [&](std::size_t, const Tally& tally) {
    verdicts.predictions.push_back(
        {classes_[set][tally.decision], estimate_confidence(rules, tally)});
    verdicts.matches.push_back(tally.match);
    if (with_rules) name_rules(rules, set, tally, verdicts.rules);
    verdicts.rule_ends.push_back(verdicts.rules.size());
  });
  return verdicts;
}

Verdicts RuleClassifier::judge_by_all(const Cases& cases, std::size_t first, std::size_t last,
                                      bool with_rules) const {
  if (voters_.size() == 1) return judge_by(0, cases, first, last, with_rules);
  std::vector<Verdicts> sets;
  sets.reserve(voters_.size());
  for (std::size_t set = 0; set < voters_.size(); ++set) {
    sets.push_back(judge_by(set, cases, first, last, with_rules));
  }
  Verdicts result;
  for (std::size_t row = 0; row < last - first; ++row) {
    elect(sets, row, decision_.values.size(), result);
  }
  return result;
}

Verdicts RuleClassifier::judge(const Cases& cases, std::size_t first, std::size_t last) const {
  return judge_by_all(cases, first, last, true);
}

std::vector<Prediction> RuleClassifier::classify(const Cases& cases) const {
  if (cases.size() <= rows_per_task) return judge_by_all(cases, 0, cases.size(), false).predictions;
  std::vector<Prediction> predictions(cases.size());
  parallel_for_runs(cases.size(), rows_per_task, true, [&](std::size_t first, std::size_t last) {
    std::ranges::copy(judge_by_all(cases, first, last, false).predictions, &predictions[first]);
  });
  return predictions;
}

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
