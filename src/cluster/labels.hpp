#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "aq/core/order.hpp"
#include "aq/table/table.hpp"

namespace aq {

/// The class of each of `rows`, and so of each point embedded from them.
inline std::vector<Code> classes_of(const Table& table, RowSpan rows) {
  std::vector<Code> classes(rows.size());
  std::ranges::transform(rows, classes.begin(), [&](Row row) { return table.class_of(row); });
  return classes;
}

/// `rows` by class, for the classes that they have, in the order in which those are met. `classes`
/// is indexed by row.
inline std::vector<RowList> group_by_class(RowSpan rows, std::span<const Code> classes) {
  std::vector<RowList> groups;
  std::vector<std::size_t> place_of;  // By code, from 1.
  for (const Row row : rows) {
    if (classes[row] >= place_of.size()) place_of.resize(classes[row] + 1);
    std::size_t& place = place_of[classes[row]];
    if (place == 0) {
      groups.emplace_back();
      place = groups.size();
    }
    groups[place - 1].push_back(row);
  }
  return groups;
}

/// The same, largest first.
inline std::vector<RowList> largest_classes_first(RowSpan rows, std::span<const Code> classes) {
  std::vector<RowList> groups = group_by_class(rows, classes);
  sort_descending(groups, [](const RowList& group) { return group.size(); });
  return groups;
}

/// How many classes `rows` have.
inline std::size_t classes_among(const Table& table, RowSpan rows) {
  return table.class_count() - std::ranges::count(table.class_sizes(rows), 0);
}

}  // namespace aq
