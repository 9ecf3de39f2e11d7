#pragma once

#include <cstdint>
#include <vector>

#include "aq/table/column.hpp"

namespace aq {

/// How many of `rows` have each of the column's known codes.
inline std::vector<std::uint32_t> level_counts(const Column& column, RowSpan rows) {
  std::vector<std::uint32_t> counts(column.levels() + missing_kinds);
  column.with_codes([&](const auto* codes) {
    for (const Row row : rows) ++counts[codes[row]];
  });
  counts.resize(column.levels());
  return counts;
}

}  // namespace aq
