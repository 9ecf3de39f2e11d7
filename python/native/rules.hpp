#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "aq/classify/rule_classifier.hpp"
#include "aq/rules/rule_file.hpp"
#include "tables.hpp"

namespace aq::python {

/// A model: one rule set, or several that vote. It never changes, and any thread may use it.
class Rules {
 public:
  /// Each file's name, for messages, and its text.
  using Files = std::vector<std::pair<std::string, nb::bytes>>;

  Rules(RuleSet rules, RuleComments comments);
  explicit Rules(const Files& files);

  const std::vector<RuleSet>& sets() const { return sets_; }
  /// A ValueError if several vote.
  const RuleSet& only_set() const;
  const Schema& schema() const { return schema_; }
  /// Files that were read come back as they were, with their comments.
  Files files() const;

  NumpyVector<Code> classify(const Sources& columns, std::size_t threads) const;
  /// Row by row, a probability for each of the schema's classes.
  NumpyVector<double> estimate(const Sources& columns, std::size_t threads) const;
  std::string explain(const Sources& columns, std::ptrdiff_t row) const;

 private:
  struct Bound {
    RuleClassifier classifier;
    NewRows new_rows;
  };

  /// Made at first use, since a model that is only printed or saved has no need of it. The GIL
  /// guards it.
  const Bound& bound() const;

  std::vector<RuleSet> sets_;
  RuleComments comments_;
  std::vector<std::string> names_;
  std::vector<std::string> texts_;
  Schema schema_;
  mutable std::optional<Bound> bound_;
};

void bind_rules(nb::module_& module);

}  // namespace aq::python
