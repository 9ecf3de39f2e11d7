#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "aq/export/sql.hpp"

namespace aq::sql {

using Expressions = std::vector<std::string>;

/// What each `$name` of a script stands for.
using Variables = std::map<std::string, std::string, std::less<>>;

/// All that quotes users' text, and the engines' spellings of literals and functions.
class Syntax {
 public:
  explicit Syntax(Dialect dialect) : dialect_(dialect) {}

  Dialect dialect() const { return dialect_; }

  /// `qualifier` is empty or ends in a dot.
  std::string identifier(std::string_view name, std::string_view qualifier = "") const;
  std::string table(std::string_view name) const;
  /// The part of a name that the engine keeps.
  std::string_view kept(std::string_view name) const;
  /// An error if the engine would take two of these for one column.
  void require_distinct(const std::vector<std::string>& names) const;

  std::string text(std::string_view value) const;
  /// A literal that takes part in double-precision arithmetic.
  std::string real(double number) const;

  /// The greatest of one or more terms.
  std::string greatest(Expressions terms, std::string_view separator = ", ") const;

  /// Turns a script, which is SQL that all engines share, into this engine's SQL. `@name(...)` is
  /// one of the functions listed in portable.cpp. Variables are inserted as they are and not
  /// scanned again, so users' text goes in those.
  std::string portable(std::string_view script, const Variables& variables = {}) const;

 private:
  Dialect dialect_;
};

/// One or more terms joined by an associative operator. Engines limit the depth of an expression,
/// so a long chain is bracketed into a shallow tree.
std::string chained(Expressions terms, std::string_view operation);

/// Moves each line after the first to the right.
std::string indented(std::string_view text, std::size_t spaces = 2);

/// Letters, digits and underscores.
bool is_plain_name(std::string_view name);
std::string ascii_lower(std::string_view text);
std::string utf8_of(std::int32_t point);

}  // namespace aq::sql
