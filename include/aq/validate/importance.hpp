#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "aq/core/monitor.hpp"
#include "aq/core/random.hpp"
#include "aq/table/cases.hpp"

namespace aq {

class RuleClassifier;

/// A uniform sample of a stream of cases, with their classes.
class CaseSample {
 public:
  /// It holds 4,096 cases, or fewer past 512 attributes.
  explicit CaseSample(std::size_t attributes);

  void offer(const Cases& cases, std::size_t row, Code actual);

  /// Fills spare room with whole copies of the cases, so that one shuffle does the work of many.
  void fill_up();

  Cases& cases() { return cases_; }
  const std::vector<Code>& classes() const { return classes_; }

 private:
  void copy(const Cases& cases, std::size_t row, std::size_t place);

  std::size_t capacity_;
  Cases cases_;
  std::vector<Code> classes_;
  std::size_t offered_ = 0;
  Random random_{1};
};

struct Importance {
  std::size_t attribute = 0;
  /// The rules that test it.
  std::size_t rules = 0;
  /// The fall in accuracy when its cells are shuffled among the rows. It is measured for the 100
  /// attributes whose rules are strongest together.
  std::optional<double> accuracy_lost;
};

/// For the attributes that a single rule set tests, most important first.
std::vector<Importance> attribute_importance(const RuleClassifier& classifier, CaseSample& sample,
                                             const Monitor& monitor = {});

}  // namespace aq
