#pragma once

#include <string>
#include <string_view>

#include "aq/core/monitor.hpp"
#include "induce/star.hpp"
#include "induce/statement.hpp"

namespace aq {

/// Tells the steps of an exact cover in the textbook's notation. Cases go by their row numbers.
class Trace {
 public:
  Trace(const TrainingSet& cases, const Monitor& monitor);

  void line(std::string_view text) const { monitor_.on_trace(text); }
  void concept_goal(std::size_t concept_index, const RowSet& goal);
  /// Returns the observer for that seed's star.
  Star::Observer seed(Row position);
  void choice(const Complex& complex, const Clause& clause);

  /// `{1, 2, 4}`.
  std::string cases_text(const SparseRows& cases) const;
  /// Conditions joined by AND. One value left is stated with `=`, one excluded with `!=`, which
  /// wins.
  std::string terms_text(const std::vector<Term>& terms);

 private:
  std::string case_text(Row position) const;
  std::string complex_text(const Complex& complex);
  void step(Row negative, const PartialStar& partial, const Star& star);

  const TrainingSet& cases_;
  const Monitor& monitor_;
  Statement statement_;
  std::string seed_;
  std::string negatives_;
};

}  // namespace aq
