#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "aq/export/sql.hpp"

namespace aq {

using Expressions = std::vector<std::string>;

/// All that differs between the engines, and all that quotes users' text.
class SqlSyntax {
 public:
  explicit SqlSyntax(Dialect dialect) : dialect_(dialect) {}

  std::string table(std::string_view name) const;
  /// A column of the table, whose alias is `t`.
  std::string column(std::string_view name) const;
  /// The same, whatever its type, for comparing with text that need not be of that type.
  std::string column_as_text(std::string_view name) const;
  std::string text(std::string_view value) const;
  /// A literal that takes part in double-precision arithmetic.
  std::string real(double number) const;

  /// The two sides of a comparison on a numeric attribute.
  std::string numeric_column(const Attribute& attribute) const;
  std::string threshold(const Attribute& attribute, double number) const;

  /// What stands for a missing nominal cell besides NULL, which SQLite's .import never gives.
  Expressions missing_texts(const Attribute& attribute) const;

  /// The greatest of one or more terms.
  std::string greatest(Expressions terms, std::string_view separator) const;
  /// `options[index]`, counted from 0; NULL for the index after the last.
  std::string pick(const std::string& index, const Expressions& options) const;

  /// A large expression, in a form that the engine will evaluate without compiling it first.
  std::string interpreted(const std::string& expression) const;

 private:
  /// `qualifier` is empty or ends in a dot.
  std::string identifier(std::string_view qualifier, std::string_view name) const;

  Dialect dialect_;
};

/// One or more terms joined by an associative operator. Engines limit the depth of an expression,
/// so a long chain is bracketed into a shallow tree.
std::string chained(Expressions terms, std::string_view operation);

}  // namespace aq
