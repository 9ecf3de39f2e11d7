#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "aq/core/error.hpp"
#include "aq/table/cell.hpp"
#include "table/conversion/conventions.hpp"

namespace aq {

/// A cell that cannot be read. The message follows the cell's place and text.
class Misread : public DataError {
 public:
  using DataError::DataError;
};

/// Notes on guesses about a file as a whole, each at most once. The texts are constants.
class Assumptions {
 public:
  /// False if it was there already.
  bool add(std::string_view text);
  const std::vector<std::string_view>& all() const { return texts_; }

 private:
  std::vector<std::string_view> texts_;
};

/// Reads one column of numbers or dates, all by one convention and in one unit.
class QuantityReader {
 public:
  QuantityReader(Type type, const Conventions& conventions, int first_year = usual_first_year)
      : type_(type),
        first_year_(first_year),
        conventions_(&conventions),
        convention_(conventions.about(type).given) {}

  /// Whether `text` is a quantity of this type. The first that fits only one convention settles it.
  bool observe(std::string_view text);
  void set_first_year(int year) { first_year_ = year; }
  bool has_convention() const { return is_settled(convention_); }

  /// Whether the cells read so far show that read() agrees with any plain_number() of `text`.
  bool is_plain(std::string_view text) const {
    return is_bare_ && (convention_ == Convention::first || text.find('.') == text.npos);
  }

  /// A number, perhaps infinite, or a missing cell; nothing if `text` is neither. Throws Misread if
  /// it is in doubt, or unlike earlier cells.
  std::optional<Cell> read(std::string_view text);

  /// Whether the cells read so far have per cent signs.
  bool is_percent() const { return unit_ == "%"; }

  const Assumptions& assumptions() const { return assumptions_; }

 private:
  double choose(std::string_view text, const Readings& readings);
  Convention settle_doubt(double first, double second);
  void check_unit(const Amount& amount);
  void note_convention(std::string_view text);

  Type type_;
  int first_year_;
  const Conventions* conventions_;
  Convention convention_;
  /// Unset until a cell other than zero is read.
  std::optional<std::string> unit_;
  /// Numbers without a unit.
  bool is_bare_ = false;
  bool has_small_integers_ = false;
  Assumptions assumptions_;
};

}  // namespace aq
