#include "export/sql/query.hpp"

#include <algorithm>
#include <ranges>
#include <set>

#include "aq/core/format.hpp"

namespace aq::sql {
namespace {

/// Past this, the code that Spark would generate costs more time and memory than it saves.
constexpr std::size_t most_bytes_compiled = 8000;
/// Under SQLite's limit on a function's arguments.
constexpr std::size_t outputs_per_array = 100;

/// Keeps the engine from merging a SELECT with the one that uses it.
std::string_view fence(Syntax syntax) {
  if (syntax.dialect() == Dialect::spark) return "";
  return syntax.dialect() == Dialect::sqlite ? " LIMIT 1 OFFSET 0" : " OFFSET 0";
}

std::string with(const Expressions& selects) {
  return selects.empty() ? "" : "WITH\n" + joined(selects, ",\n") + "\n";
}

}  // namespace

Expressions aliased(const Definitions& columns) {
  Expressions list;
  for (const auto& [name, expression] : columns) {
    list.push_back(aq::format("{} AS {}", expression, name));
  }
  return list;
}

std::string variable(Syntax syntax, std::size_t layer, std::string_view name) {
  if (syntax.dialect() != Dialect::spark) return std::string(name);
  return aq::format("s{}.{}", layer + 1, name);
}

std::string let(Syntax syntax, Variables variables, const std::vector<Definitions>& layers,
                std::string_view body) {
  const bool is_spark = syntax.dialect() == Dialect::spark;
  Expressions written;
  for (Definitions layer : layers) {
    const std::size_t place = written.size() + 1;
    for (Definition& definition : layer) {
      definition.expression = syntax.portable(definition.expression, variables);
    }
    for (const Definition& definition : layer) {
      variables[definition.name] = variable(syntax, place - 1, definition.name);
    }
    const std::string list = indented(joined(aliased(layer), ",\n"));
    if (is_spark) {
      written.push_back(aq::format("TRANSFORM(ARRAY(STRUCT({})), s{} ->", list, place));
    } else if (place == 1) {
      written.push_back(aq::format("s1 AS (SELECT {}{})", list, fence(syntax)));
    } else {
      written.push_back(
          aq::format("s{} AS (SELECT *, {} FROM s{}{})", place, list, place - 1, fence(syntax)));
    }
  }
  const std::string result = syntax.portable(body, variables);
  if (!is_spark) {
    return indented(aq::format("(WITH\n{}\nSELECT {} FROM s{})", joined(written, ",\n"), result,
                               layers.size()));
  }
  return indented(aq::format("\n{}\n{}{}", joined(written, "\n"), result,
                             joined(Expressions(layers.size(), ")[0]"), "")));
}

void Query::share(std::string_view comment, std::string_view name, std::string_view select,
                  bool costly) {
  const bool must_say = costly && syntax_.dialect() == Dialect::postgres;
  shared_.push_back(aq::format("-- {}\n{} AS {}({})", comment, name,
                               must_say ? "MATERIALIZED " : "", indented(select)));
}

void Query::join(std::string_view name, std::string_view alias) {
  from_ += aq::format(" CROSS JOIN {} AS {}", name, alias);
}

void Query::step(std::string_view comment, const Definitions& columns) {
  const bool is_spark = syntax_.dialect() == Dialect::spark;
  Definitions added = columns;
  std::size_t bytes = 0;
  for (const Definition& column : added) bytes += column.expression.size();
  if (is_spark && bytes > most_bytes_compiled) {
    // Spark generates no code for the body of a lambda.
    for (Definition& column : added) {
      column.expression = "TRANSFORM(ARRAY(0), _unused -> " + column.expression + ")[0]";
    }
  }
  std::string kept = has_dropped_ ? joined(columns_, ", ") : "*";
  std::string from = " FROM " + last_step();
  if (steps_.empty()) {
    // Spark has no subquery for each row, so there the row travels through the steps.
    kept = is_spark ? "STRUCT(t.*) AS _row" : "";
    from = is_spark ? " FROM " + from_ : "";
    if (is_spark) columns_.emplace_back("_row");
  }
  steps_.push_back(aq::format("-- {}\n{} AS (SELECT{}{}\n {}{})", comment, next_step(),
                              kept.empty() ? kept : " " + kept + ",",
                              indented("\n" + joined(aliased(added), ",\n")), from,
                              fence(syntax_)));
  for (const Definition& column : added) columns_.push_back(column.name);
  has_dropped_ = false;
}

void Query::drop(const Expressions& names) {
  const std::set<std::string_view> dropped(names.begin(), names.end());
  has_dropped_ |=
      std::erase_if(columns_, [&](const std::string& name) { return dropped.contains(name); }) > 0;
}

std::string Query::last_step() const { return aq::format("aq_step_{}", steps_.size()); }

std::string Query::next_step() const { return aq::format("aq_step_{}", steps_.size() + 1); }

std::string Query::for_each_row(std::string_view list) const {
  return aq::format("{}SELECT {}\nFROM {}", with(steps_), indented(list), last_step());
}

std::string Query::text(const Definitions& outputs) const {
  if (syntax_.dialect() == Dialect::spark) return for_spark(outputs);
  return with(shared_) +
         (syntax_.dialect() == Dialect::sqlite ? for_sqlite(outputs) : for_postgres(outputs));
}

std::string Query::for_sqlite(const Definitions& outputs) const {
  Expressions names;
  Expressions absent;
  Expressions picked;
  Expressions arrays;
  for (const auto run : outputs | std::views::chunk(outputs_per_array)) {
    Expressions items;
    for (const auto& [name, expression] : run) {
      names.push_back("NULL AS " + name);
      absent.push_back(name + " IS NULL");
      picked.push_back(aq::format("JSON_EXTRACT(scored.value, '$[{}][{}]') AS {}", arrays.size(),
                                  items.size(), name));
      items.push_back(expression);
    }
    arrays.push_back("JSON_ARRAY(" + joined(items, ",\n") + ")");
  }
  // SQLite would keep the name for the table's column, and give the new one another.
  const std::string guard = aq::format(
      "-- A name is ambiguous here if the table has it already; aq export --prefix gives others\n"
      "CROSS JOIN (SELECT {}) WHERE {};\n",
      joined(names, ", "), chained(absent, " AND "));
  if (outputs.size() == 1) {
    return aq::format("SELECT t.*, ({}) AS {}\nFROM {}\n{}", for_each_row(outputs[0].expression),
                      outputs[0].name, from_, guard);
  }
  // Only a table-valued function can give several columns from one subquery for each row.
  return aq::format("SELECT t.*,{}\nFROM {} CROSS JOIN JSON_EACH(({})) AS scored\n{}",
                    indented("\n" + joined(picked, ",\n")), from_,
                    for_each_row("JSON_ARRAY(JSON_ARRAY(" + joined(arrays, ",\n") + "))"), guard);
}

// PostgreSQL compiles a query whose estimated cost is high. It takes a union's cost of starting
// from the first branch, which is empty, and spreads the rest over the rows that it expects from
// the last, which never runs. A volatile test of the result keeps it from caching rows by their
// cells.
std::string Query::for_postgres(const Definitions& outputs) const {
  Expressions names;
  Expressions blanks;
  for (const Definition& output : outputs) {
    names.push_back(output.name);
    blanks.push_back("NULL AS " + output.name);
  }
  return aq::format(
      "-- A name is ambiguous here if the table has it already; aq export --prefix gives others\n"
      "SELECT t.*, {0}\nFROM {1} CROSS JOIN LATERAL (\n"
      "-- This branch and the last add no row, but keep away the JIT compiler, which takes "
      "minutes\n"
      "SELECT {2} WHERE RANDOM() < 0 UNION ALL ({3})\n"
      "UNION ALL SELECT {2} FROM GENERATE_SERIES(1, 1000000) LIMIT 1) AS scored\n"
      "-- Always true; it keeps away a cache that costs more than it saves\n"
      "WHERE {4} IS NULL OR RANDOM() <> -1;\n",
      joined(names, ", "), from_, joined(blanks, ", "),
      for_each_row(joined(aliased(outputs), ",\n")), names.front());
}

std::string Query::for_spark(const Definitions& outputs) const {
  Expressions selects = shared_;
  selects.append_range(steps_);
  return aq::format("{}SELECT _row.*,{}\nFROM {};\n", with(selects),
                    indented("\n" + joined(aliased(outputs), ",\n")), last_step());
}

}  // namespace aq::sql
