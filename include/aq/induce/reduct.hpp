#pragma once

#include <cstddef>
#include <vector>

#include "aq/core/monitor.hpp"
#include "aq/table/table.hpp"

namespace aq {

/// Rows are ascending.
struct ConceptApproximation {
  Code decision = 0;
  /// The rows that have this decision.
  std::size_t size = 0;
  RowList lower;
  RowList upper;
};

/// What rough-set theory says of a table. Numbers are compared as they stand, and a plain missing
/// cell is a value of its own; LERS's missing values bring in characteristic sets.
struct Reduction {
  /// In order of first appearance.
  std::vector<ConceptApproximation> concepts;
  /// The rows in some lower approximation, and their share of all: the quality of approximation.
  std::size_t certain_rows = 0;
  double quality = 0;
  /// Attributes, ascending. The reduct is what is left when they are dropped from the last to the
  /// first wherever that keeps the quality. The core is those of it that the whole table needs.
  std::vector<std::size_t> core;
  std::vector<std::size_t> reduct;
};

Reduction find_reduct(const Table& table, const Monitor& monitor = {});

}  // namespace aq
