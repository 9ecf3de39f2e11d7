#include "cells.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <ranges>
#include <utility>

#include "aq/core/format.hpp"
#include "aq/rules/rule_text.hpp"

namespace aq::python {

std::int32_t TextCells::code_of(std::string_view text) {
  if (const auto found = index_.find(text); found != index_.end()) return found->second;
  const auto code = static_cast<std::int32_t>(texts_.size());
  index_.emplace(texts_.emplace_back(text), code);
  return code;
}

std::vector<std::int32_t> TextCells::codes_of(const Cells& dictionary) {
  std::vector<std::int32_t> codes;
  codes.reserve(dictionary.codes.size());
  for (const std::int32_t entry : dictionary.codes) {
    codes.push_back(entry == no_text ? no_text : code_of(dictionary.texts[entry]));
  }
  const Attribute spelling{.type =
                               dictionary.kind == Cells::Kind::dates ? Type::date : Type::number};
  for (const double number : dictionary.numbers()) {
    codes.push_back(std::isnan(number) ? no_text : code_of(number_text(spelling, number)));
  }
  return codes;
}

Cells TextCells::finish(Cells::Declared declared) && {
  return {.kind = Cells::Kind::texts,
          .declared = declared,
          .texts = texts_ | std::views::as_rvalue | std::ranges::to<std::vector>(),
          .codes = std::move(codes_)};
}

double widened(float number) {
  static constexpr auto powers = [] {
    std::array<double, 23> exact{1};
    for (std::size_t i = 1; i < exact.size(); ++i) exact[i] = exact[i - 1] * 10;
    return exact;
  }();
  const float size = std::abs(number);
  if (!std::isfinite(number) || size == 0) return number;
  if (size > 1e-12F && size < 1e5F) {
    // Printing costs five times as much as trying 6 digits or fewer, and then one more at a time.
    const int exponent = static_cast<int>(std::floor(std::ilogb(size) * 0.30103)) + 1;
    for (const double power : std::span(powers).subspan(5 - exponent)) {
      const double decimal = std::rint(number * power) / power;
      if (static_cast<float>(decimal) == number) return decimal;
    }
  }
  std::array<char, 32> text{};
  double decimal = number;
  const auto printed =
      std::to_chars(text.data(), text.data() + text.size(), number, std::chars_format::scientific);
  std::from_chars(text.data(), printed.ptr, decimal);
  return decimal;
}

Levels levels_of(const Cells& cells) {
  Levels levels{std::vector(cells.size(), no_text), {}};
  const auto place = [&levels](std::size_t row, std::int32_t& level) {
    if (level == no_text) {
      level = static_cast<std::int32_t>(levels.first_rows.size());
      levels.first_rows.push_back(row);
    }
    levels.codes[row] = level;
  };
  std::vector by_text(cells.texts.size(), no_text);
  for (const auto [row, code] : std::views::enumerate(cells.codes)) {
    if (code != no_text) place(row, by_text[code]);
  }
  std::unordered_map<double, std::int32_t> by_number;
  for (const auto [row, number] : std::views::enumerate(cells.numbers())) {
    if (!std::isnan(number)) place(row, by_number.try_emplace(number, no_text).first->second);
  }
  return levels;
}

}  // namespace aq::python
