#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "aq/core/random.hpp"
#include "aq/table/table.hpp"

// Random divisions of rows. Each depends on the rows' classes, groups and order alone, so it is the
// same for a table that holds only those rows. The rows of one of the table's groups stay together,
// unless there are fewer groups than parts; sizes and shares are then as even as whole groups
// allow.

namespace aq {

using Fold = std::uint32_t;

struct Split {
  RowList train;
  RowList test;
};

/// A fold below `count` for each of `rows`. The folds' sizes differ by at most one; when
/// stratified, so do their shares of each class.
std::vector<Fold> deal_folds(const Table& table, RowSpan rows, std::size_t count, Random& random,
                             bool stratified = true);

/// Tests on the rows of one fold and trains on the others. `folds` runs parallel to `rows`.
Split split_at(RowSpan rows, std::span<const Fold> folds, Fold fold);

/// Holds out `test_share` of the rows. Given two rows or more, neither part is empty.
Split hold_out(const Table& table, RowSpan rows, double test_share, Random& random,
               bool stratified = true);

}  // namespace aq
