#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "export/sql/syntax.hpp"

// Engines copy an expression to each place that uses it, unless they are kept from doing so. Here
// are the two ways to work something out once.

namespace aq::sql {

struct Definition {
  std::string name;
  std::string expression;
};
using Definitions = std::vector<Definition>;

/// `expression AS name` for each.
Expressions aliased(const Definitions& columns);

/// One expression that works out the layers in order, and then `body`. All are scripts, in which
/// `$name` is one of `variables` or is defined in an earlier layer.
std::string let(Syntax syntax, Variables variables, const std::vector<Definitions>& layers,
                std::string_view body);

/// How the engine names what a layer of `let` defines; layers count from 0.
std::string variable(Syntax syntax, std::size_t layer, std::string_view name);

/// A SELECT that takes each row of a table through steps, and adds columns to it.
class Query {
 public:
  /// `from` is the text of the FROM clause, in which the table is `t`.
  Query(Syntax syntax, std::string from) : syntax_(syntax), from_(std::move(from)) {}

  /// Goes before all steps, as `name AS (select)`. It is worked out once if it is `costly`.
  void share(std::string_view comment, std::string_view name, std::string_view select,
             bool costly = false);
  /// Lets the first step use a shared SELECT of one row, under an alias.
  void join(std::string_view name, std::string_view alias);

  /// The first step sees the table. Each later one sees the columns of all before it.
  void step(std::string_view comment, const Definitions& columns);
  /// No later step will use these, so they need not count towards the engine's limit on columns.
  void drop(const Expressions& names);

  std::string next_step() const;

  /// `outputs` use the steps' columns, and follow the table's own in the result.
  std::string text(const Definitions& outputs) const;

 private:
  std::string for_sqlite(const Definitions& outputs) const;
  std::string for_postgres(const Definitions& outputs) const;
  std::string for_spark(const Definitions& outputs) const;
  /// The steps for one row, and a SELECT of `list` from the last.
  std::string for_each_row(std::string_view list) const;
  std::string last_step() const;

  Syntax syntax_;
  std::string from_;
  Expressions shared_;
  Expressions steps_;
  Expressions columns_;
  bool has_dropped_ = false;
};

}  // namespace aq::sql
