#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "aq/classify/classifier.hpp"
#include "aq/rules/binding.hpp"
#include "aq/rules/voter.hpp"

namespace aq {

struct FiredRule {
  std::uint32_t set = 0;
  /// An index into that set's rules.
  std::uint32_t rule = 0;
};

/// A rule that did much for a prediction, as aq/rules/reasons.hpp defines it.
struct Reason {
  FiredRule fired;
  bool is_partial = false;
  double effect = 0;
};

/// What is wanted beside each prediction.
struct Grounds {
  bool rules = true;
  bool probabilities = false;
  /// At most so many for a case.
  std::size_t reasons = 0;
};

/// Predictions for a run of cases, with their grounds. There are no classes without probabilities.
struct Verdicts : Estimates {
  std::vector<Match> matches;
  /// All cases' rules and reasons, and where each case's end.
  std::vector<FiredRule> rules;
  std::vector<std::size_t> rule_ends;
  std::vector<Reason> reasons;
  std::vector<std::size_t> reason_ends;

  /// The rules that match the case completely. Under partial matching, where most rules take part,
  /// the three that gave the winner most. Of over 100 rules that vote by odds, the three heaviest.
  std::span<const FiredRule> fired(std::size_t row) const { return part(rules, rule_ends, row); }

  /// The strongest first.
  std::span<const Reason> reasons_for(std::size_t row) const {
    return part(reasons, reason_ends, row);
  }

 private:
  template <class Item>
  static std::span<const Item> part(const std::vector<Item>& all,
                                    const std::vector<std::size_t>& ends, std::size_t row) {
    if (ends.empty()) return {};
    const std::size_t first = row == 0 ? 0 : ends[row - 1];
    return std::span(all).subspan(first, ends[row] - first);
  }
};

/// Classifies by one rule set, or by several: each decides by its own voting and has one vote. A
/// tie between them goes to the higher sum of confidence, then to the earlier set. The
/// probabilities are the mean of theirs, and the reasons come in turn from those that won.
class RuleClassifier final : public Classifier {
 public:
  /// Binds the rules by name to `coding`, the schema that cases and classes are coded by.
  RuleClassifier(RuleSet rules, const Schema& coding);
  RuleClassifier(std::vector<RuleSet> sets, const Schema& coding);

  std::vector<Prediction> classify(const Cases& cases) const override;
  /// Its classes are those of decision().
  Estimates estimate(const Cases& cases) const override;
  ModelSize size() const override;

  /// The cases from `first` up to `last`, on the calling thread.
  Verdicts judge(const Cases& cases, std::size_t first, std::size_t last,
                 Grounds wanted = {}) const;

  /// What predicted codes mean: the classes of `coding`, then any that only the rules have. So the
  /// `not CLASS` of rules for one class gets the code after the training table's last class.
  const Attribute& decision() const { return decision_; }

  /// The prediction that is right for a case of this class of `coding`, or of Cell::unseen: the
  /// class itself, unless it is among the rest of rules for one class.
  Code scored_as(Code actual) const { return key_(actual); }
  const AnswerKey& answer_key() const { return key_; }

  const std::vector<Voter>& voters() const { return voters_; }

 private:
  void add(RuleSet rules, const Schema& coding);
  void make_key();
  Verdicts judge_by(std::size_t set, const Cases& cases, std::size_t first, std::size_t last,
                    Grounds wanted) const;
  Estimates judge_all(const Cases& cases, bool with_probabilities) const;

  std::vector<Voter> voters_;
  Attribute decision_;
  /// For each set, its classes' codes in `decision_`.
  std::vector<std::vector<Code>> classes_;
  AnswerKey key_;
};

}  // namespace aq
