#include "aq/table/column.hpp"

#include <algorithm>

namespace aq {

Column Column::of_values(std::span<const Code> codes, Code levels) {
  const bool has_missing =
      std::ranges::any_of(codes, [levels](Code code) { return code >= levels; });
  return filled(codes.size(), levels, has_missing, {},
                [codes](auto* stored) { std::ranges::copy(codes, stored); });
}

Column Column::of_ranks(std::span<const Code> codes, std::vector<double> ascending) {
  Column column = of_values(codes, static_cast<Code>(ascending.size()));
  column.numbers_ = std::move(ascending);
  return column;
}

}  // namespace aq
