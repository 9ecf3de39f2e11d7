#pragma once

#include <functional>
#include <vector>

#include "induce/cases/term.hpp"

namespace aq {

/// Removes from `rows` the cases that do not satisfy the term.
void narrow(const TrainingSet& cases, RowSet& rows, const Term& term);

/// Goes through a rule's terms, each given the others. It reuses its memory from rule to rule.
class TermReviser {
 public:
  explicit TermReviser(const TrainingSet& cases) : cases_(cases) {}

  /// Calls `keeps` with each term, which it may change. Returns the terms that it keeps, with the
  /// cases that they match.
  Clause revise(std::vector<Term> terms, const std::function<bool(Term&)>& keeps);
  /// For `keeps`: sets `result` to those of `cases` that satisfy all the other terms as they stand.
  void select(const SparseRows& cases, SparseRows& result) const;

 private:
  void start_narrowing(RowSet& rows, std::size_t index);
  void finish(SparseRows& rows) const;

  const TrainingSet& cases_;
  std::vector<Term> terms_;
  std::size_t in_hand_ = 0;
  /// The cases that satisfy all the terms after each, and all those before the one in hand. An
  /// unfinished term has removed only whole bins from them.
  std::vector<RowSet> after_;
  RowSet before_;
  std::vector<bool> is_unfinished_;
};

}  // namespace aq
