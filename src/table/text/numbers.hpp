#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace aq {

/// A finite number as std::from_chars reads it, taking up the whole text.
std::optional<double> parse_number(std::string_view text);

/// parse_number with a short cut for up to 15 digits, where one division rounds correctly.
inline std::optional<double> plain_number(std::string_view text) {
  static constexpr std::array<double, 16> powers = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                    1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
  if (text.empty() || text.size() >= powers.size()) return parse_number(text);
  const bool is_negative = text.front() == '-';
  const char* const first = text.data() + static_cast<int>(is_negative);
  const char* const last = text.data() + text.size();
  const char* point = nullptr;
  std::int64_t digits = 0;
  for (const char* at = first; at != last; ++at) {
    const auto digit = static_cast<unsigned char>(*at - '0');
    if (digit < 10) {
      digits = digits * 10 + digit;
    } else if (*at == '.' && point == nullptr) {
      point = at;
    } else {
      return parse_number(text);
    }
  }
  if (last - first == (point == nullptr ? 0 : 1)) return std::nullopt;
  const auto whole = static_cast<double>(is_negative ? -digits : digits);
  return point == nullptr ? whole : whole / powers[last - point - 1];
}

/// The units that are not a currency's symbol.
inline constexpr auto unit_names = std::to_array<std::string_view>(
    {"%",   "USD", "EUR", "GBP", "CHF", "JPY", "CNY", "INR", "CAD", "AUD",
     "NZD", "SEK", "NOK", "DKK", "PLN", "CZK", "HUF", "BRL", "MXN", "ZAR",
     "kr.", "kr",  "zł",  "Kč",  "Ft",  "lei", "円",  "元",  "원"});

struct Amount {
  double value = 0;
  /// `%`, a currency, or nothing. It does not scale the value.
  std::string_view unit;
};

/// A number as people write it, given the decimal mark: with a sign or an accountant's brackets,
/// thousands marks, an exponent and a unit.
std::optional<Amount> read_amount(std::string_view text, char decimal);

/// The ends of a LERS symbol such as `1.5..2.5`.
std::optional<std::array<double, 2>> symbol_ends(std::string_view text);

}  // namespace aq
