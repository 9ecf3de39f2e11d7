#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "aq/core/monitor.hpp"
#include "aq/core/random.hpp"
#include "aq/table/cases.hpp"
#include "aq/validate/figure.hpp"

namespace aq {

class RuleClassifier;

/// A uniform sample of a stream of cases, with their classes.
class CaseSample {
 public:
  /// It holds 4,096 cases, or fewer past 512 attributes.
  explicit CaseSample(std::size_t attributes);

  void offer(const Cases& cases, std::size_t row, Code actual);

  /// Drops the room that no case took. Call it after the last offer.
  void close() { cases_.resize(classes_.size()); }

  /// Whether some case that was offered is not in it.
  bool is_partial() const { return offered_ > capacity_; }
  const Cases& cases() const { return cases_; }
  const std::vector<Code>& classes() const { return classes_; }

 private:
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
  /// How much worse the figure gets when its cells are shuffled among the rows. It is measured for
  /// the 100 attributes whose rules are strongest together.
  std::optional<double> loss;
};

/// For the attributes that a single rule set tests, most important first. `figure` is AUC or log
/// loss. AUC does not depend on the classes' shares, so it also uses `rare`, a sample of the rarer
/// class alone, of which `sample` may have too few.
std::vector<Importance> attribute_importance(const RuleClassifier& classifier, Figure figure,
                                             const CaseSample& sample, const CaseSample& rare,
                                             const Monitor& monitor = {});

}  // namespace aq
