#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "aq/core/error.hpp"
#include "aq/table/read_options.hpp"
#include "table/numbers.hpp"

namespace aq {

/// Numbers and dates are each written in one of two ways: the first is a decimal point or the day
/// first, the second a decimal comma or the month first.
enum class Convention : std::uint8_t { unknown, first, second, both };

/// What the options say about the way numbers and dates are written, and what the file shows.
class Conventions {
 public:
  Conventions(const ReadOptions& options, bool may_have_decimal_commas);

  /// Takes note of a cell of any column.
  void observe(std::string_view text);

  Convention given(Type type) const { return given_[type == Type::date ? 1 : 0]; }
  Convention shown(Type type) const { return shown_[type == Type::date ? 1 : 0]; }
  bool may_have_decimal_commas() const { return may_have_decimal_commas_; }
  bool has_date_pattern() const { return !date_pattern_.empty(); }

  /// The text's value under each convention.
  using Readings = std::array<std::optional<Amount>, 2>;
  Readings readings(std::string_view text, Type type) const;

 private:
  std::array<Convention, 2> given_{};
  std::array<Convention, 2> shown_{};
  bool may_have_decimal_commas_;
  bool is_year_first_ = false;
  std::string date_pattern_;
};

/// A cell that cannot be read. The message follows the cell's place and text.
class Misread : public DataError {
 public:
  using DataError::DataError;
};

/// Reads one column of numbers or dates, all by one convention and in one unit.
class QuantityReader {
 public:
  QuantityReader(Type type, const Conventions& conventions);

  /// Whether `text` is a quantity of this type. The first that fits only one convention settles it.
  bool observe(std::string_view text);

  /// Nothing if `text` is no quantity. Throws Misread if it is in doubt, or unlike earlier cells.
  std::optional<double> read(std::string_view text) {
    if (takes_plain_numbers_) {
      if (const std::optional<double> number = plain_number(text)) return number;
    }
    return read_with_care(text);
  }

  bool has_convention() const { return convention_ != Convention::unknown; }
  /// Whether read() is known to agree with plain_number() wherever that gives a number.
  bool takes_plain_numbers() const { return takes_plain_numbers_; }

  /// What was assumed about the cells read so far, for a note; empty if nothing was.
  std::string assumption() const;

 private:
  std::optional<double> read_with_care(std::string_view text);
  void settle(const Conventions::Readings& readings);
  void check_unit(const Amount& amount);
  std::string convention_assumed() const;

  Type type_;
  const Conventions* conventions_;
  Convention convention_;
  /// Unset until a cell other than zero is read.
  std::optional<std::string> unit_;
  bool has_small_integers_ = false;
  bool has_thousands_marks_ = false;
  bool takes_plain_numbers_ = false;
};

}  // namespace aq
