#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "aq/core/rows.hpp"

// Stable sorts that share one compiled sort. Each use of std::stable_sort would add seven kilobytes
// to the program, and nearly half a second to its build.

namespace aq {

/// The indices of `keys`, from the greatest key down. Equal keys keep their order.
RowList descending_order(std::span<const double> keys);

/// Sorts by `key`, a number that a double holds exactly. Equal items keep their order.
template <class Item, class Key>
void sort_descending(std::vector<Item>& items, const Key& key) {
  std::vector<double> keys(items.size());
  for (std::size_t i = 0; i < keys.size(); ++i) {
    keys[i] = static_cast<double>(std::invoke(key, items[i]));
  }
  std::vector<Item> sorted(items.size());
  const RowList order = descending_order(keys);
  for (std::size_t i = 0; i < order.size(); ++i) sorted[i] = std::move(items[order[i]]);
  items.swap(sorted);
}

template <class Item, class Key>
void sort_ascending(std::vector<Item>& items, const Key& key) {
  sort_descending(
      items, [&key](const Item& item) { return -static_cast<double>(std::invoke(key, item)); });
}

}  // namespace aq
