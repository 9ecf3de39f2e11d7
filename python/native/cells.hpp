#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <unordered_map>
#include <vector>

namespace aq::python {

inline constexpr double no_number = std::numeric_limits<double>::quiet_NaN();
inline constexpr std::int32_t no_text = -1;

/// A data frame's column, in one of the three forms that the library takes.
struct Cells {
  enum class Kind : std::uint8_t { numbers, dates, texts };
  /// What the frame's own type says beyond the cells.
  enum class Declared : std::uint8_t { nothing, categories, ordered };

  Kind kind = Kind::numbers;
  Declared declared = Declared::nothing;
  /// Numbers, or seconds since 1970. They are `borrowed` from the frame where it has them so.
  std::vector<double> owned;
  std::span<const double> borrowed;
  /// The distinct texts, and each row's index among them.
  std::vector<std::string> texts;
  std::vector<std::int32_t> codes;

  std::span<const double> numbers() const { return borrowed.empty() ? owned : borrowed; }
  std::size_t size() const { return kind == Kind::texts ? codes.size() : numbers().size(); }
};

/// Gathers a column of text, row by row.
class TextCells {
 public:
  explicit TextCells(std::size_t rows) { codes_.reserve(rows); }

  std::int32_t code_of(std::string_view text);
  void add(std::string_view text) { codes_.push_back(code_of(text)); }
  void add_code(std::int32_t code) { codes_.push_back(code); }
  /// The code of each of a dictionary's entries. Numbers and dates become their text.
  std::vector<std::int32_t> codes_of(const Cells& dictionary);

  Cells finish(Cells::Declared declared = Cells::Declared::nothing) &&;

 private:
  std::deque<std::string> texts_;
  std::unordered_map<std::string_view, std::int32_t> index_;
  std::vector<std::int32_t> codes_;
};

/// The double that the float's shortest decimal reads as: 0.1f is 0.1, as it is in a CSV file.
double widened(float number);

/// Whether a double cannot tell the integer from its neighbours, which makes it a code.
template <class T>
constexpr bool is_too_long(T number) {
  if constexpr (std::is_integral_v<T> && sizeof(T) == sizeof(double)) {
    constexpr T limit = T{1} << 53U;
    return number > limit || (std::is_signed_v<T> && number < -limit);
  }
  return false;
}

/// A column's distinct cells, in order of first appearance.
struct Levels {
  /// For each row; `no_text` where the cell is missing.
  std::vector<std::int32_t> codes;
  std::vector<std::size_t> first_rows;
};

Levels levels_of(const Cells& cells);

}  // namespace aq::python
