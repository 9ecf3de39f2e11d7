#include "aq/table/table.hpp"

#include <utility>

namespace aq {

double total_weight(std::span<const double> weights, RowSpan rows) {
  if (weights.empty()) return static_cast<double>(rows.size());
  double sum = 0;
  for (const Row row : rows) sum += weights[row];
  return sum;
}

Table::Table(Schema schema, std::vector<Column> columns, std::vector<Code> classes, RowList records,
             std::size_t records_left_out, Design design)
    : schema_(std::move(schema)),
      columns_(std::make_shared<const std::vector<Column>>(std::move(columns))),
      classes_(std::move(classes)),
      records_(std::move(records)),
      records_left_out_(records_left_out),
      design_(std::make_shared<const Design>(std::move(design))) {}

std::vector<std::size_t> Table::class_sizes(RowSpan rows) const {
  std::vector<std::size_t> sizes(class_count());
  for (const Row row : rows) ++sizes[classes_[row]];
  return sizes;
}

Table Table::relabelled(Attribute decision, std::vector<Code> classes) const {
  Table table = *this;
  table.schema_.decision = std::move(decision);
  table.classes_ = std::move(classes);
  return table;
}

}  // namespace aq
