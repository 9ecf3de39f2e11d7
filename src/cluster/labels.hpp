#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "aq/table/table.hpp"

namespace aq {

/// The class of each of `rows`, and so of each point embedded from them.
inline std::vector<Code> classes_of(const Table& table, RowSpan rows) {
  std::vector<Code> classes(rows.size());
  std::ranges::transform(rows, classes.begin(), [&](Row row) { return table.class_of(row); });
  return classes;
}

/// How many classes `rows` have.
inline std::size_t classes_among(const Table& table, RowSpan rows) {
  return table.class_count() - std::ranges::count(table.class_sizes(rows), 0);
}

}  // namespace aq
