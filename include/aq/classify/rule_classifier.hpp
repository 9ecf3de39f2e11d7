#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "aq/classify/classifier.hpp"
#include "aq/rules/voter.hpp"

namespace aq {

struct FiredRule {
  std::uint32_t set = 0;
  /// An index into that set's rules.
  std::uint32_t rule = 0;
};

/// Predictions for a run of cases, with their grounds.
struct Verdicts {
  std::vector<Prediction> predictions;
  std::vector<Match> matches;
  /// All cases' rules, and where each case's end.
  std::vector<FiredRule> rules;
  std::vector<std::size_t> rule_ends;

  /// The rules that match the case completely. Under partial matching, where most rules take part,
  /// the three that gave the winner most.
  std::span<const FiredRule> fired(std::size_t row) const {
    const std::size_t first = row == 0 ? 0 : rule_ends[row - 1];
    return std::span(rules).subspan(first, rule_ends[row] - first);
  }
};

/// Classifies by one rule set, or by several: each decides by its own voting and has one vote. A
/// tie between them goes to the higher sum of confidence, then to the earlier set.
class RuleClassifier final : public Classifier {
 public:
  /// Binds the rules by name to `coding`, the schema that cases and classes are coded by.
  RuleClassifier(RuleSet rules, const Schema& coding);
  RuleClassifier(std::vector<RuleSet> sets, const Schema& coding);

  std::vector<Prediction> classify(const Cases& cases) const override;
  ModelSize size() const override;

  /// The cases from `first` up to `last`, on the calling thread.
  Verdicts judge(const Cases& cases, std::size_t first, std::size_t last) const;

  /// What predicted codes mean: the classes of `coding`, then any that only the rules have. So the
  /// `not CLASS` of rules for one class gets the code after the training table's last class.
  const Attribute& decision() const { return decision_; }

  /// The prediction that is right for a case of this class of `coding`, or of Cell::unseen: the
  /// class itself, unless it is among the rest of rules for one class.
  Code scored_as(Code actual) const {
    return actual < scored_as_.size() ? scored_as_[actual] : rest_;
  }

  const std::vector<Voter>& voters() const { return voters_; }

 private:
  void add(RuleSet rules, const Schema& coding);
  void find_rest();
  Verdicts judge_by(std::size_t set, const Cases& cases, std::size_t first, std::size_t last,
                    bool with_rules) const;
  Verdicts judge_by_all(const Cases& cases, std::size_t first, std::size_t last,
                        bool with_rules) const;

  std::vector<Voter> voters_;
  Attribute decision_;
  /// For each set, its classes' codes in `decision_`.
  std::vector<std::vector<Code>> classes_;
  std::vector<Code> scored_as_;
  Code rest_ = Cell::unseen;
};

}  // namespace aq
