#include "induce/weighted/ensemble/boosting.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "induce/weighted/loss/fitting.hpp"
#include "induce/weighted/search/finder.hpp"
#include "induce/weighted/settings.hpp"

namespace aq::weighted {
namespace {

/// A wrong label, however sure the model, costs no more than this probability would.
constexpr float least_probability = 1e-4F;
constexpr std::size_t most_hidden_rules = 256;

CaseWeights without(CaseWeights weights, RowSpan held_out) {
  for (const Row position : held_out) weights[position] = 0;
  return weights;
}

}  // namespace

double HeldOut::deviance() const {
  const std::size_t width = strengths.size() / std::max<std::size_t>(concepts.size(), 1);
  double sum = 0;
  for (std::size_t i = 0; i < concepts.size(); ++i) {
    const float* const own = &strengths[i * width];
    const float total = std::accumulate(own, own + width, 0.0F);
    sum -= 2 * weights[i] * std::log(own[concepts[i]] / total + least_probability);
  }
  return sum;
}

BoostingRun::BoostingRun(const Problem& problem, RowList held_out, std::size_t number)
    : problem_(problem),
      positions_(std::move(held_out)),
      odds_(problem.cases, without(problem.weights, positions_)),
      tree_(problem),
      random_(problem.seed, 1 + number) {
  for (const Row position : positions_) {
    held_out_.concepts.push_back(problem.cases.concept_of(position));
    held_out_.weights.push_back(problem.weights[position]);
  }
  held_out_.strengths.resize(positions_.size() * problem.cases.concepts().size());
}

void BoostingRun::boost(std::size_t rounds) {
  for (; rounds > 0; --rounds) {
    for (const std::size_t index : problem_.ruled) {
      problem_.monitor.check_stop();
      odds_.focus(index);
      tree_.boost(odds_, random_, branches_);
    }
  }
}

bool BoostingRun::add_hidden_rule() {
  const TrainingSet& cases = problem_.cases;
  ErrorSample sample;
  Candidate found = RuleFinder(problem_.bins, problem_.limits)
                        .probe(odds_, {.terms = {.choice = 1}}, true, sample, random_);
  if (found.profit <= 0) return false;
  auto rows = std::make_shared<RowSet>();
  find_cases(cases, found.terms, *rows);
  const Coverage coverage = count_cases(cases, *rows, odds_.focused());
  if (!problem_.limits.is_strong(coverage)) return false;

  Odds::Snapshot before;
  odds_.save(before);
  WeightedRule rule{std::move(found.terms), std::move(rows)};
  fit_weights(cases, odds_, {&rule, 1}, settings::tree_ridge, 1);
  if (!problem_.limits.allows(rule.terms, rule.weight)) {
    odds_.restore(before);
    return false;
  }
  std::uint32_t parent = Branch::root;
  for (Term& term : rule.terms) {
    branches_.emplace_back(std::exchange(parent, static_cast<std::uint32_t>(branches_.size())),
                           static_cast<std::uint32_t>(odds_.focused()), std::move(term));
  }
  branches_.back().weight = rule.weight;
  branches_.back().coverage = coverage;
  return true;
}

bool BoostingRun::add_hidden_rules() {
  std::size_t added = 0;
  for (const std::size_t index : problem_.ruled) {
    odds_.focus(index);
    for (std::size_t failures = 0; failures < settings::probe_tries && added < most_hidden_rules;) {
      const bool is_added = add_hidden_rule();
      added += is_added ? 1 : 0;
      failures = is_added ? 0 : failures + 1;
    }
    if (added == 0) return false;
  }
  return true;
}

const HeldOut& BoostingRun::held_out() {
  const std::size_t width = problem_.cases.concepts().size();
  for (std::size_t index = 0; index < width; ++index) {
    const std::span<const float> strengths = odds_.strengths(index);
    for (std::size_t i = 0; i < positions_.size(); ++i)
      held_out_.strengths[i * width + index] = strengths[positions_[i]];
  }
  return held_out_;
}

void BoostingRun::mark() {
  marked_branches_ = branches_.size();
  marked_bases_ = odds_.bases();
  marked_held_out_ = held_out();
}

WeightedModel BoostingRun::marked_model() const {
  WeightedModel model{.bases = marked_bases_};
  Conjunction terms;
  for (std::uint32_t index = 0; index < marked_branches_; ++index) {
    const Branch& branch = branches_[index];
    if (branch.weight == 0) continue;
    terms.clear();
    for (std::uint32_t step = index; step != Branch::root; step = branches_[step].parent)
      terms.push_back(branches_[step].term);
    model.clauses.push_back({.terms = merged(terms),
                             .concept_index = branch.concept_index,
                             .coverage = branch.coverage,
                             .weight = branch.weight});
  }
  return model;
}

}  // namespace aq::weighted
