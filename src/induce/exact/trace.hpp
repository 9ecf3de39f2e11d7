#pragma once

#include <string>
#include <string_view>

#include "aq/core/monitor.hpp"
#include "induce/exact/approximation.hpp"
#include "induce/lem2/pairs.hpp"
#include "induce/star/beam.hpp"
#include "induce/star/star.hpp"
#include "induce/statement.hpp"

namespace aq {

/// Tells the steps of an exact cover in the textbook's notation. Cases go by their row numbers.
class Trace {
 public:
  /// Starts with the characteristic sets, where the table has LERS's missing values.
  Trace(const TrainingSet& cases, RuleLearner learner, const Monitor& monitor);

  void line(std::string_view text) const { monitor_.on_trace(text); }
  /// For AQ the approximations are told only where they differ from the concept.
  void concept_goal(std::size_t concept_index, const RowSet& goal);

  // AQ's steps.
  /// Each starts on a seed, and returns the observer for its search.
  Star::Observer star(Row position);
  Beam::Observer beam(Row position);
  void choice(const Complex& complex, const Clause& clause);

  // LEM2's steps.
  void goal(const SparseRows& uncovered) const;
  void pair(const Pair& pair, const SparseRows& goal);
  void dead_end(Row position) const;
  void minimal_rule(const std::vector<Selector>& dropped, const Clause& clause);
  void needless_rules(const std::vector<Clause>& grown, const std::vector<Clause>& kept);

  /// `{1, 2, 4}`.
  std::string cases_text(const SparseRows& cases) const;
  /// Conditions joined by AND. One value left is stated with `=`, one excluded with `!=`, which
  /// wins for AQ.
  std::string terms_text(const std::vector<Term>& terms);

 private:
  std::string case_text(Row position) const;
  std::string complex_text(const Complex& complex);
  std::string selector_text(const Selector& selector);
  void characteristic_sets() const;
  void seed(Row position);
  void partial_star(Row negative, std::span<const Selector> selectors);
  void star_step(const Star::Step& step);
  void beam_step(Row negative, const Alternatives& partial, const Beam& beam);
  std::string complexes_text(const std::vector<Complex>& complexes);

  const TrainingSet& cases_;
  const Monitor& monitor_;
  RuleLearner learner_;
  Approximations lower_;
  Approximations upper_;
  Statement statement_;
  std::string seed_;
  std::string negatives_;
  /// The star as it was last told.
  std::vector<Complex> star_;
};

}  // namespace aq
