#pragma once

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace aq {

using Row = std::uint32_t;

/// Distinct rows of one table, in ascending order: a training part, a fold, the rows kept.
using RowList = std::vector<Row>;
using RowSpan = std::span<const Row>;

inline RowList first_rows(std::size_t count) {
  RowList rows(count);
  std::ranges::iota(rows, Row{0});
  return rows;
}

}  // namespace aq
