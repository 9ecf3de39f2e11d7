#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <vector>

#include "induce/weighted/problem.hpp"

namespace aq::weighted {

/// A rule that adds one term to another rule, or to none.
struct Branch {
  static constexpr std::uint32_t root = ~std::uint32_t{0};

  /// An index into the same list.
  std::uint32_t parent = root;
  std::uint32_t concept_index = 0;
  Term term;
  double weight = 0;
  Coverage coverage;
};

/// One step of boosting: splits the cases while that pays, and makes each part a rule. A sample of
/// the errors proposes the splits, and all the cases judge and weigh them.
class RuleTree {
 public:
  explicit RuleTree(const Problem& problem);

  /// Moves the odds in focus by a share of Newton's step, and adds the rules to `branches`.
  void boost(Odds& odds, Random& random, std::vector<Branch>& branches);

 private:
  struct Node {
    std::size_t parent = 0;
    Term term;
    RowSet rows;
    std::size_t size = 0;
    Moments moments;
    Histogram histogram;
    /// The best splits, the best last.
    std::vector<Cut> cuts;
    /// The attributes that it and its ancestors test.
    std::vector<std::uint32_t> attributes;
    /// The sign that its weight must have.
    Trend sign = Trend::free;
    /// Whether it may have no weight: its terms ask for both signs, or it is too weak.
    bool is_barred = false;
    std::size_t first_child = 0;
    std::size_t children = 0;
    /// Whether each of its cases is in exactly one child.
    bool is_parted = false;
    /// What its split gains over its price; after pruning, with the splits below it.
    double profit = 0;
    std::uint32_t branch = Branch::root;
    double value = 0;
    double weight = 0;
  };

  /// What is kept of one concept from tree to tree.
  struct Memory {
    double first_deviance = 0;
    /// A running mean.
    float paying_splits = 4;
  };

  void prepare(Random& random);
  void find_main_effects();
  void grow(std::size_t most_splits, Random& random);
  Node& add_node(std::size_t parent, const Term& term);
  void add_children(std::size_t index, const Cut& cut, const Term& term);
  double gain(const Node& node) const;
  void propose(Node& node, Random& random);
  void split(std::size_t index);
  std::size_t prune();
  void count_children(Node& node);
  void weigh();
  void apply(std::vector<Branch>& branches);

  const Problem& problem_;
  std::vector<Memory> memories_;
  double rate_ = 0;
  Odds* odds_ = nullptr;
  ErrorSample sample_;
  CutSearch cuts_;
  /// By axis, what a split of all cases would gain, if that is beyond chance.
  std::vector<float> alone_;
  std::vector<std::pair<Cut, Term>> main_effects_;
  /// Kept from tree to tree for their memory; the first `used_` are this tree's.
  std::deque<Node> nodes_;
  std::size_t used_ = 0;
  /// The variance of the errors over what the model expects, which scales what chance can gain.
  float dispersion_ = 1;
  float ridge_ = 1;
  Prices prices_;
};

}  // namespace aq::weighted
