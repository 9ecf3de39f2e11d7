#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "induce/cases/term.hpp"
#include "induce/weighted/odds.hpp"

namespace aq {

/// Rules with weights, fitted as a logistic model by one Newton step at a time. Gains and losses
/// are in nats. All that changes it acts on the concept in focus. It can be copied, to try a
/// change.
class WeightedSet {
 public:
  /// `costs` has each concept's.
  WeightedSet(const TrainingSet& cases, std::span<const double> costs);

  std::span<const Clause> clauses(std::size_t concept_index) const {
    return concepts_[concept_index].clauses;
  }
  /// The concept's log-odds before any rule, and before its cost.
  double base(std::size_t concept_index) const;
  std::size_t rule_count() const;
  std::size_t condition_count() const { return conditions_; }

  /// What the cases weigh together: their number, or less where costs make a few of them count
  /// most.
  double total_weight() const { return total_weight_; }
  /// The weighted Gini impurity of the model's beliefs, now and without any rules.
  double doubt() const;
  double first_doubt() const { return first_doubt_; }
  /// The loss that fitting minimises, the prior on weights included. It moves the focus.
  double loss();

  void focus(std::size_t concept_index);
  const Odds& odds() const { return odds_; }
  /// The focused concept's part of doubt().
  double focused_doubt() const { return all_.variance; }

  /// Sets the best weight for a clause that is not in the set, and what it would gain.
  void weigh(Clause& clause) const { fit_weight(clause, 0); }
  /// Fits a clause's weight again; its gain is then what dropping it would lose.
  const Clause& reweigh(std::size_t place);

  void insert(std::size_t place, Clause clause);
  /// The base stays as it is until fit_base(), so that a variant can take the clause's place.
  Clause take(std::size_t place);
  void fit_base();

 private:
  struct Concept {
    std::vector<Clause> clauses;
    double cost = 1;
    double base = 0;
    double doubt = 0;
  };

  void enter(std::size_t concept_index);
  void fit_weight(Clause& clause, double held) const;
  double softened(double right, double matched) const;
  double focused_weight() const;

  const TrainingSet* cases_;
  std::vector<Concept> concepts_;
  Odds odds_;
  SparseRows everyone_;
  std::size_t focus_ = 0;
  Odds::Moments all_;
  std::size_t conditions_ = 0;
  double total_weight_ = 0;
  double first_doubt_ = 0;
};

}  // namespace aq
