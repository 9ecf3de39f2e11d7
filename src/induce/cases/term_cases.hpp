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
  /// Gets a term, which it may change, and the cases that satisfy all the other terms as they then
  /// stand. Returns whether the term stays.
  using Revise = std::function<bool(Term&, const RowSet& context)>;

  explicit TermReviser(const TrainingSet& cases) : cases_(cases) {}

  /// The terms that stay, with the cases that they match.
  Clause revise(std::vector<Term> terms, const Revise& revise);

 private:
  const TrainingSet& cases_;
  /// The cases that satisfy all the terms after each, and all those before the one in hand.
  std::vector<RowSet> after_;
  RowSet before_;
};

}  // namespace aq
