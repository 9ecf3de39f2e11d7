#pragma once

#include <cstddef>
#include <vector>

#include "aq/induce/induce.hpp"
#include "induce/cases/training_set.hpp"
#include "induce/exact/characteristic.hpp"

namespace aq {

/// What an exact cover of each concept must cover, from rough-set theory. A case's characteristic
/// set is the cases that no selector true of it excludes. Without LERS's missing values these sets
/// are the groups of identical cases.
class Approximations {
 public:
  /// `probability` is for Conflicts::probable.
  Approximations(const TrainingSet& cases, Conflicts conflicts, double probability = 1,
                 const Monitor& monitor = {});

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
  void judge_groups();
  void judge_group(RowSpan group);
  void judge_characteristic_sets(const Monitor& monitor);
  bool admits(std::size_t concept_index, RowSpan members) const;

  const TrainingSet& cases_;
  Conflicts conflicts_;
  double probability_;
  bool has_lers_cells_ = false;
  std::size_t conflicting_ = 0;
  /// With groups, by concept: the cases that it gains and loses.
  std::vector<RowList> gained_;
  std::vector<RowList> lost_;
  /// With LERS's cells: each concept's goal, and the cases whose own set is admitted.
  std::vector<RowSet> goals_;
  RowSet admitted_;
};

}  // namespace aq
