#include "aq/table/column.hpp"

#include <algorithm>
#include <utility>

namespace aq {

Column Column::of_values(std::span<const Code> codes, Code levels) {
  Column column;
  column.levels_ = levels;
  column.has_missing_ = std::ranges::any_of(codes, [levels](Code code) { return code >= levels; });
  if (levels <= narrow_levels) {
    column.narrow_.assign(codes.begin(), codes.end());
  } else if (levels <= medium_levels) {
    column.medium_.assign(codes.begin(), codes.end());
  } else {
    column.wide_.assign(codes.begin(), codes.end());
  }
  return column;
}

Column Column::of_ranks(std::span<const Code> codes, std::vector<double> ascending) {
  Column column = of_values(codes, static_cast<Code>(ascending.size()));
  column.numbers_ = std::move(ascending);
  return column;
}

}  // namespace aq
