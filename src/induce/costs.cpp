#include "aq/induce/costs.hpp"

#include <algorithm>

#include "aq/table/classes.hpp"
#include "induce/statement.hpp"

namespace aq {

std::vector<double> class_weights(const Table& table, RowSpan rows) {
  const std::span<const double> weights = table.row_weights();
  std::vector<double> sizes(table.class_count());
  for (const Row row : rows) sizes[table.class_of(row)] += weight_of(weights, row);
  return sizes;
}

std::vector<double> class_costs(const Table& table, RowSpan rows, const InduceOptions& options) {
  if (!options.balance && options.costs.empty()) return {};
  std::vector<double> costs(table.class_count(), 1);
  for (const auto& [name, cost] : options.costs)
    costs[class_named(table.schema().decision, name, "--cost")] = cost;
  if (!options.balance) return costs;

  const std::vector<double> sizes = class_weights(table, rows);
  const double largest = std::ranges::max(sizes);
  for (std::size_t code = 0; code < costs.size(); ++code) {
    if (sizes[code] > 0) costs[code] *= in_hundredths(largest / sizes[code]);
  }
  return costs;
}

}  // namespace aq
