#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "induce/weighted/loss/fitting.hpp"
#include "induce/weighted/problem.hpp"
#include "induce/weighted/search/finder.hpp"

namespace aq::weighted {

/// A few rules for each concept, with jointly fitted weights. A change to them is kept only if it
/// lowers their cost: the deviance, the ridge, and the rules' prices.
class Selection {
 public:
  explicit Selection(const Problem& problem);
  Selection(const Selection&) = delete;
  Selection& operator=(const Selection&) = delete;

  const std::vector<WeightedRule>& rules(std::size_t index) const { return rules_[index]; }
  /// By concept, and in each the rule that gains most first. Weights are in hundredths.
  WeightedModel model() const;
  /// Back to no rules, and the concepts' shares.
  void clear();

  /// The most that adding one rule has gained, and the most that a rule which was refused in the
  /// last search would have: each less the price of all its terms but one.
  double strongest_gain() const { return strongest_gain_; }
  double refused_gain() const { return refused_gain_; }

  /// All that follows is about this concept, at these prices.
  void focus(std::size_t index, const RulePrices& prices, double ridge);
  const std::vector<WeightedRule>& rules() const { return rules_[odds_.focused()]; }
  Odds& odds() { return odds_; }
  double ridge() const { return ridge_; }

  /// Tries rules that grow from the best conditions; with a later `attempt`, from the next best.
  bool add_rule(std::size_t attempt);
  bool add_hidden_rule();
  /// Chooses each rule's terms again, given the other rules.
  void revise_rules();
  void drop_needless_rules();
  void drop_weakest_rule();
  /// Gives a rule other terms and this weight, if that costs next to nothing before any refit.
  bool restate(std::size_t place, const Conjunction& terms, double weight);

  /// Drops the rules whose weights come out with a sign that they may not have.
  void refit();
  /// Fits the base alone to these.
  void set_weights(std::span<const double> weights);

 private:
  std::vector<WeightedRule>& own() { return rules_[odds_.focused()]; }
  double tolerance() const;
  double price(const Conjunction& terms) const { return prices_.of(problem_.cases, terms); }
  double cost() const;
  void look();
  void weigh(WeightedRule& rule, double weight);
  void drop(std::size_t place);
  std::optional<WeightedRule> admit(Conjunction terms, std::size_t replaced) const;
  bool try_rule(Conjunction terms, double weight, double to_beat);
  bool try_new_rule(Candidate& rule);
  void remember();
  void go_back();

  const Problem& problem_;
  Odds odds_;
  std::vector<double> first_bases_;
  std::vector<std::vector<WeightedRule>> rules_;
  RulePrices prices_;
  double ridge_ = 0;
  /// With the ridge.
  double deviance_ = 0;
  double strongest_gain_ = 0;
  double refused_gain_ = 0;
  Random random_;
  ErrorSample sample_;
  RuleFinder finder_;

  /// The concept in focus before a trial.
  struct Before {
    Odds::Snapshot odds;
    std::vector<WeightedRule> rules;
    double deviance = 0;
  } before_;
};

}  // namespace aq::weighted
