#include "aq/rules/condition.hpp"

#include <charconv>
#include <cmath>

namespace aq {

std::optional<double> parse_decimal(std::string_view text) {
  double number = 0;
  const char* const last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data(), last, number);
  if (error != std::errc{} || end != last || !std::isfinite(number)) return std::nullopt;
  return number;
}

std::optional<Interval> spelt_interval(std::string_view symbol) {
  const std::size_t dots = symbol.find("..");
  const std::optional<double> low = parse_decimal(symbol.substr(0, dots));
  const std::optional<double> high =
      dots == std::string_view::npos ? low : parse_decimal(symbol.substr(dots + 2));
  if (!low || !high || *low > *high) return std::nullopt;
  return Interval{*low, *high, true, true};
}

}  // namespace aq
