#include "aq/core/order.hpp"

#include <algorithm>

namespace aq {

RowList descending_order(std::span<const double> keys) {
  struct Keyed {
    double key;
    Row index;
  };
  std::vector<Keyed> keyed(keys.size());
  for (Row i = 0; i < keys.size(); ++i) keyed[i] = {keys[i], i};
  std::ranges::stable_sort(keyed, std::greater{}, &Keyed::key);
  RowList order(keys.size());
  std::ranges::transform(keyed, order.begin(), &Keyed::index);
  return order;
}

}  // namespace aq
