#include "support/tables.hpp"

#include "aq/core/format.hpp"
#include "aq/core/random.hpp"
#include "support/scratch.hpp"

namespace aq::test {

Table table_from(std::string_view csv, ReadOptions options) {
  if (!options.skip) options.skip = 0;
  return parse_table(csv, options);
}

Table sample_table(std::string_view name) {
  return read_table(source_path(aq::format("data/{}.csv", name)));
}

std::string random_csv(std::uint64_t seed, const TableShape& shape) {
  Random random(seed);
  std::string csv;
  for (std::size_t i = 1; i <= shape.nominal; ++i) csv += aq::format("n{},", i);
  for (std::size_t i = 1; i <= shape.numeric; ++i) csv += aq::format("x{},", i);
  csv += "class\n";
  const std::size_t columns = shape.nominal + shape.numeric;
  for (std::size_t row = 0; row < shape.rows; ++row) {
    std::size_t decision = 0;
    for (std::size_t column = 0; column < columns; ++column) {
      const bool is_nominal = column < shape.nominal;
      const std::size_t levels = is_nominal ? shape.values : shape.numbers;
      const std::size_t level = random.below(levels);
      if (column == 0 || column + 1 == columns) decision += level * shape.classes / levels;
      if (random.unit() < shape.missing) {
        csv += "?,";
      } else {
        csv += is_nominal ? aq::format("v{},", level)
                          : aq::format("{},", static_cast<double>(level) / 4 - 1);
      }
    }
    if (random.unit() < shape.noise) decision = random.below(shape.classes);
    csv += aq::format("c{}\n", decision % shape.classes);
  }
  return csv;
}

Table random_table(std::uint64_t seed, const TableShape& shape, const ReadOptions& options) {
  ReadOptions insisting = options;
  insisting.nominal.emplace_back("class");
  return table_from(random_csv(seed, shape), insisting);
}

}  // namespace aq::test
