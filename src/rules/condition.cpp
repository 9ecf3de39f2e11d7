#include "aq/rules/condition.hpp"

#include "table/text/numbers.hpp"

namespace aq {

std::optional<Interval> spelt_interval(std::string_view symbol) {
  if (const auto number = parse_number(symbol)) return Interval{*number, *number, true, true};
  const auto ends = symbol_ends(symbol);
  if (!ends || ends->front() > ends->back()) return std::nullopt;
  return Interval{ends->front(), ends->back(), true, true};
}

}  // namespace aq
