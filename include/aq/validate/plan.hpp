#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "aq/core/monitor.hpp"
#include "aq/table/splits.hpp"

namespace aq {

enum class Method : std::uint8_t {
  /// Leave-one-out under 100 rows, k-fold under 1,000, holdout from there.
  automatic,
  leave_one_out,
  kfold,
  holdout,
  /// The folds come from the user.
  given,
};

struct Protocol {
  Method method = Method::automatic;
  std::size_t folds = 10;
  /// The share of the rows that a holdout tests.
  double test_share = 1.0 / 3;
  std::size_t repeats = 1;
  bool stratified = true;
  std::uint64_t seed = 1;
};

/// The fold of rows that are only ever trained on.
inline constexpr Fold never_tested = ~Fold{0};

/// Each row's fold, numbered as users see it.
using Partition = std::vector<Fold>;

/// Which rows are tested together, in each repeat.
struct Plan {
  /// Its method is never `automatic`.
  Protocol protocol;
  bool chosen_by_size = false;
  std::vector<Partition> partitions;
  /// Test only this fold of each partition.
  std::optional<Fold> only_fold;
  /// Whether the partitions were drawn to keep the table's groups together.
  bool is_grouped = false;
  /// Whether validation is to keep what it estimated for each tested row.
  bool keeps_predictions = false;
};

/// Folds are numbered from 1. Repeat r is the same whatever the number of repeats. The rows of a
/// group stay in one fold. A table with times is cut into periods, which are tested in turn; a
/// group goes to the period of its first row.
Plan draw_plan(const Table& table, const Protocol& protocol);
Plan given_plan(std::vector<Partition> partitions);

/// Says that a left-out ID's rows are kept together, or warns that given folds part them. Parting a
/// group that the user named is a DataError.
void check_groups(const Table& table, const Plan& plan, const Monitor& monitor);

/// The fold's rows and those to train on: all others or, in a table with times, all earlier ones.
Split fold_split(const Table& table, const Partition& partition, Fold fold);

/// The folds that a partition tests, ascending.
std::vector<Fold> tested_folds(const Partition& partition);

/// A digest of the folds and of which rows share a class: results with the same one can be paired.
std::string split_id(const Table& table, const Partition& partition);

}  // namespace aq
