#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "induce/weighted/ensemble/rule_tree.hpp"

namespace aq::weighted {

/// What a run says of the cases that it holds out.
struct HeldOut {
  std::vector<std::size_t> concepts;
  std::vector<float> weights;
  /// Case by case, each concept's strength.
  std::vector<float> strengths;

  double deviance() const;
};

/// One run of boosting, on all cases but those held out.
class BoostingRun {
 public:
  BoostingRun(const Problem& problem, RowList held_out, std::size_t number);

  /// In a round, each concept that gets rules gets one tree.
  void boost(std::size_t rounds);
  /// Adds rules that no tree would find, as long as there are any. Returns whether there were.
  bool add_hidden_rules();

  /// As it is now.
  const HeldOut& held_out();

  /// Makes the rules so far the run's result.
  void mark();
  const HeldOut& marked_held_out() const { return marked_held_out_; }
  /// Equal rules are not yet merged.
  WeightedModel marked_model() const;

 private:
  bool add_hidden_rule();

  const Problem& problem_;
  RowList positions_;
  Odds odds_;
  RuleTree tree_;
  Random random_;
  std::vector<Branch> branches_;
  HeldOut held_out_;

  std::size_t marked_branches_ = 0;
  std::vector<double> marked_bases_;
  HeldOut marked_held_out_;
};

}  // namespace aq::weighted
