#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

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
};

/// Folds are numbered from 1. Repeat r is the same whatever the number of repeats.
Plan draw_plan(const Table& table, const Protocol& protocol);
Plan given_plan(std::vector<Partition> partitions);

/// The folds that a partition tests, ascending.
std::vector<Fold> tested_folds(const Partition& partition);

/// A digest of the folds and of which rows share a class: results with the same one can be paired.
std::string split_id(const Table& table, const Partition& partition);

}  // namespace aq
