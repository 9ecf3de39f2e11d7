#pragma once

#include <cstddef>
#include <vector>

#include "aq/induce/induce.hpp"
#include "induce/training_set.hpp"

namespace aq {

/// What an exact cover of each concept must cover, from rough-set theory. A case's characteristic
/// set is the cases that no selector true of it excludes. Without LERS's missing values these sets
/// are the groups of identical cases.
class Approximations {
 public:
  Approximations(const TrainingSet& cases, Conflicts conflicts);

  /// Whether some case has one of LERS's missing values.
  bool has_lers_cells() const { return has_lers_cells_; }
  /// The cases whose characteristic set reaches outside their concept.
  std::size_t conflicting_cases() const { return conflicting_; }

  /// The union of the concept's characteristic sets that `conflicts` admits.
  RowSet goal(std::size_t concept_index) const;

  /// The codes of a seed for a case of the goal: every selector that is true of the seed covers the
  /// case, and together they exclude all outside the goal.
  std::vector<Code> seed(std::size_t concept_index, Row position) const;

 private:
  /// A characteristic set, and the case of the concept that it belongs to.
  struct Admitted {
    Row owner;
    SparseRows members;
  };

  void judge_groups();
  void judge_group(RowSpan group);
  void judge_characteristic_sets();
  bool admits(std::size_t concept_index, RowSpan members) const;

  const TrainingSet& cases_;
  Conflicts conflicts_;
  bool has_lers_cells_ = false;
  std::size_t conflicting_ = 0;
  /// By concept. With groups: the cases that it gains and loses. With LERS's cells: all its sets.
  std::vector<RowList> gained_;
  std::vector<RowList> lost_;
  std::vector<std::vector<Admitted>> admitted_;
};

/// The cases that no selector true of this one excludes.
SparseRows characteristic_set(const TrainingSet& cases, Row position);

}  // namespace aq
