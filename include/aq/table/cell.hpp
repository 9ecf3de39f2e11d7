#pragma once

#include <bit>
#include <cstdint>

#include "aq/table/schema.hpp"

namespace aq {

/// One attribute of one case, in eight bytes: a finite number, or a NaN that carries a value's
/// code or a kind of missing.
class Cell {
 public:
  /// The code of a value that is not in the attribute's domain.
  static constexpr Code unseen = ~Code{0};

  Cell() = default;
  static Cell of_number(double number) { return Cell(std::bit_cast<std::uint64_t>(number)); }
  static Cell of_value(Code code) { return Cell(value_tag | code); }
  static Cell of_missing(Missing kind) { return Cell(missing_tag | static_cast<Code>(kind)); }

  bool is_number() const { return (bits_ & value_tag) != value_tag; }
  bool is_value() const { return (bits_ & missing_tag) == value_tag; }
  bool is_missing() const { return (bits_ & missing_tag) == missing_tag; }

  /// NaN unless is_number().
  double number() const { return std::bit_cast<double>(bits_); }
  Code value() const { return static_cast<Code>(bits_); }
  Missing missing() const { return static_cast<Missing>(bits_); }

  bool operator==(const Cell&) const = default;

 private:
  static constexpr std::uint64_t value_tag = 0x7ff8'0000'0000'0000U;
  static constexpr std::uint64_t missing_tag = 0x7ffc'0000'0000'0000U;

  explicit Cell(std::uint64_t bits) : bits_(bits) {}

  std::uint64_t bits_ = missing_tag;
};

}  // namespace aq
