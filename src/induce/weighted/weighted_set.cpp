#include "induce/weighted/weighted_set.hpp"

#include <algorithm>
#include <cmath>

namespace aq {
namespace {

/// The prior on a weight is Gaussian up to the knee and exponential after it, so that nothing is
/// gained by sharing a large weight between two copies of a rule.
constexpr double prior_strength = 2;
constexpr double knee = 2;
constexpr double heaviest_weight = 16;
constexpr double longest_step = 1.5;

/// The share of labels taken to be wrong. Without it, weights on clean data never settle.
constexpr double label_doubt = 0.004;

double prior_slope(double weight) { return prior_strength * std::min(weight, knee); }
double prior_curvature(double weight) { return weight < knee ? prior_strength : 0.3; }
double prior_loss(double weight) {
  return prior_slope(weight) * (weight - std::min(weight, knee) / 2);
}

/// The log-likelihood that one Newton step on a class's base would gain, damped for large
/// gradients.
double base_gain(double gradient, double variance) {
  return gradient * gradient / (2 * (std::max(variance, 0.0) + 1 + 0.3 * std::abs(gradient)));
}

/// Scaled to a mean square of 1, so that large costs do not pass for more evidence.
std::vector<double> case_weights(const TrainingSet& cases, std::span<const double> costs) {
  double squares = 0;
  for (std::size_t index = 0; index < costs.size(); ++index) {
    squares += costs[index] * costs[index] * cases.concepts()[index].size();
  }
  std::vector<double> weights(costs.begin(), costs.end());
  for (double& weight : weights) weight *= std::sqrt(cases.size() / squares);
  return weights;
}

}  // namespace

WeightedSet::WeightedSet(const TrainingSet& cases, std::span<const double> costs)
    : cases_(&cases), odds_(cases, case_weights(cases, costs)), everyone_(cases.all()) {
  for (const double cost : case_weights(cases, costs)) {
    const double weight = cost * cases.concepts()[concepts_.size()].size();
    concepts_.push_back({.cost = cost, .base = std::log(weight), .doubt = weight});
    total_weight_ += weight;
  }
  for (Concept& one : concepts_) one.doubt *= 1 - one.doubt / total_weight_;
  first_doubt_ = doubt();
}

double WeightedSet::base(std::size_t concept_index) const {
  return concepts_[concept_index].base - std::log(concepts_[concept_index].cost);
}

std::size_t WeightedSet::rule_count() const {
  std::size_t count = 0;
  for (const Concept& one : concepts_) count += one.clauses.size();
  return count;
}

double WeightedSet::doubt() const {
  double sum = 0;
  for (const Concept& one : concepts_) sum += one.doubt;
  return sum;
}

double WeightedSet::loss() {
  double sum = 0;
  for (std::size_t index = 0; index < concepts_.size(); ++index) {
    enter(index);
    sum += concepts_[index].cost * odds_.loss();
    for (const Clause& clause : concepts_[index].clauses) sum += prior_loss(*clause.weight);
  }
  return sum;
}

void WeightedSet::enter(std::size_t concept_index) {
  focus_ = concept_index;
  odds_.focus(focus_, concepts_[focus_].base, concepts_[focus_].clauses);
}

void WeightedSet::focus(std::size_t concept_index) {
  enter(concept_index);
  fit_base();
  concepts_[focus_].doubt = all_.variance;
}

const Clause& WeightedSet::reweigh(std::size_t place) {
  Clause& clause = concepts_[focus_].clauses[place];
  const double held = *clause.weight;
  fit_weight(clause, held);
  odds_.shift(clause.matched, *clause.weight - held);
  fit_base();
  return clause;
}

void WeightedSet::insert(std::size_t place, Clause clause) {
  odds_.shift(clause.matched, *clause.weight);
  conditions_ += clause.terms.size();
  std::vector<Clause>& clauses = concepts_[focus_].clauses;
  clauses.insert(clauses.begin() + place, std::move(clause));
  fit_base();
}

Clause WeightedSet::take(std::size_t place) {
  std::vector<Clause>& clauses = concepts_[focus_].clauses;
  Clause clause = std::move(clauses[place]);
  clauses.erase(clauses.begin() + place);
  conditions_ -= clause.terms.size();
  odds_.shift(clause.matched, -*clause.weight);
  all_ = odds_.moments(everyone_);
  return clause;
}

void WeightedSet::fit_base() {
  all_ = odds_.moments(everyone_);
  const double step = std::clamp((focused_weight() - all_.mean) / (all_.variance + 0.5),
                                 -longest_step, longest_step);
  if (std::abs(step) < 0.02) return;
  concepts_[focus_].base += step;
  odds_.shift(everyone_, step);
  all_ = odds_.moments(everyone_);
}

/// `held` is the weight at which the odds now hold the clause.
void WeightedSet::fit_weight(Clause& clause, double held) const {
  const double right =
      softened(concepts_[focus_].cost * clause.coverage.right, clause.coverage.matched);
  const Odds::Moments without = odds_.moments(clause.matched, -held);
  clause.gain = 0;
  clause.weight = held;
  if (right <= without.mean) return;

  double weight = held;
  if (held == 0) {
    const auto odds = [](double in, double out) {
      return (in + prior_strength) / (out + prior_strength);
    };
    const auto wrong = static_cast<double>(clause.coverage.matched - clause.coverage.right);
    weight = std::min(
        std::log(odds(right, wrong) / odds(without.mean, right + wrong - without.mean)), 5.0);
  }
  Odds::Moments with = odds_.moments(clause.matched, weight - held);
  const Odds::Moments& now = held > 0 ? with : without;
  const Odds::Moments outside = {all_.mean - now.mean, all_.variance - now.variance};
  double gradient = 0;
  double step = 0;
  for (int steps = 0;; ++steps) {
    gradient = right - with.mean - prior_slope(weight);
    step = std::clamp(gradient / (with.variance + prior_curvature(weight)),
                      -std::min(longest_step, 0.9 * weight), longest_step);
    if (std::abs(step) < 0.4 || steps == 3) break;
    weight += step;
    with = odds_.moments(clause.matched, weight - held);
  }
  clause.weight = std::min(weight + step, heaviest_weight);

  // The gradient's integral by Hermite's rule, then the last step's share.
  clause.gain = weight * (right - (without.mean + with.mean) / 2) +
                weight * weight * (with.variance - without.variance) / 12 - prior_loss(weight) +
                step * gradient / 2;
  // The rule also frees the base to fall for the cases outside it.
  const double rest = focused_weight() - right - outside.mean;
  clause.gain += base_gain(std::min(rest, 0.0), outside.variance) -
                 base_gain(rest + right - without.mean, outside.variance + without.variance);
}

/// The focused concept's weight among some cases, once labels are doubted.
double WeightedSet::softened(double right, double matched) const {
  const double mean_weight = total_weight_ / cases_->size();
  return right + label_doubt * (matched * mean_weight / concepts_.size() - right);
}

double WeightedSet::focused_weight() const {
  return softened(concepts_[focus_].cost * cases_->concepts()[focus_].size(), cases_->size());
}

}  // namespace aq
