#include "export/sql_condition.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "aq/core/format.hpp"
#include "aq/table/dates.hpp"
#include "table/text/numbers.hpp"

namespace aq {
namespace {

std::string is_missing(const Attribute& attribute, SqlSyntax syntax) {
  if (attribute.is_numeric()) return syntax.numeric_column(attribute) + " IS NULL";
  const std::string column = syntax.column(attribute.name);
  const Expressions texts = syntax.missing_texts(attribute);
  if (texts.empty()) return column + " IS NULL";
  return aq::format("({0} IS NULL OR {0} IN ({1}))", column, joined(texts, ", "));
}

std::string is_known(const Attribute& attribute, SqlSyntax syntax) {
  if (attribute.is_numeric()) return syntax.numeric_column(attribute) + " IS NOT NULL";
  const std::string column = syntax.column(attribute.name);
  const Expressions texts = syntax.missing_texts(attribute);
  return column + (texts.empty() ? " IS NOT NULL" : " NOT IN (" + joined(texts, ", ") + ")");
}

std::string within(const Attribute& attribute, const Interval& interval, SqlSyntax syntax) {
  Expressions bounds;
  const auto add = [&](std::string_view comparison, double bound) {
    if (std::isinf(bound)) return;
    bounds.push_back(aq::format("{} {} {}", syntax.numeric_column(attribute), comparison,
                                syntax.threshold(attribute, bound)));
  };
  add(interval.low_closed ? ">=" : ">", interval.low);
  add(interval.high_closed ? "<=" : "<", interval.high);
  return bounds.empty() ? is_known(attribute, syntax) : joined(bounds, " AND ");
}

std::string among(const Attribute& attribute, const Condition& condition, SqlSyntax syntax) {
  Expressions listed;
  for (const Code code : condition.values) {
    const std::string& value = attribute.values[code];
    if (!attribute.is_numeric()) {
      listed.push_back(syntax.text(value));
    } else if (const auto interval = spelt_interval(value)) {
      listed.push_back(within(attribute, *interval, syntax));
    }
  }
  const std::string column = syntax.column(attribute.name);
  const bool negated = condition.negated;
  if (listed.empty()) return negated ? is_known(attribute, syntax) : "1 = 0";
  if (attribute.is_numeric()) return (negated ? "NOT (" : "(") + chained(listed, " OR ") + ")";
  if (negated) std::ranges::move(syntax.missing_texts(attribute), std::back_inserter(listed));
  if (listed.size() == 1) return column + (negated ? " <> " : " = ") + listed[0];
  return column + (negated ? " NOT IN (" : " IN (") + joined(listed, ", ") + ")";
}

std::optional<double> number_marked(const Attribute& attribute, const std::string& mark) {
  if (attribute.type == Type::date) return parse_date(mark);
  return parse_number(replaced(mark, {{',', "."}}));
}

/// True where the cell is one of the rule file's own missing marks; empty if it can be none.
std::string is_marked(const Attribute& attribute, const std::vector<std::string>& marks,
                      SqlSyntax syntax) {
  Expressions listed;
  for (const std::string& mark : marks) {
    if (!attribute.is_numeric()) {
      listed.push_back(syntax.text(mark));
    } else if (const auto number = number_marked(attribute, mark)) {
      listed.push_back(syntax.threshold(attribute, *number));
    }
  }
  if (listed.empty()) return {};
  return aq::format("{} IN ({})",
                    attribute.is_numeric() ? syntax.numeric_column(attribute)
                                           : syntax.column_as_text(attribute.name),
                    joined(listed, ", "));
}

std::string plain_test(const Attribute& attribute, const Condition& condition, SqlSyntax syntax) {
  switch (condition.test) {
    case Test::missing: return is_missing(attribute, syntax);
    case Test::known: return is_known(attribute, syntax);
    case Test::interval: return within(attribute, condition.interval, syntax);
    default: return among(attribute, condition, syntax);
  }
}

}  // namespace

std::string sql_condition(const Schema& schema, const Condition& condition, SqlSyntax syntax) {
  const Attribute& attribute = schema.attributes[condition.attribute];
  std::string test = plain_test(attribute, condition, syntax);
  const std::string marked = is_marked(attribute, schema.missing_marks, syntax);
  const bool missing_matches_all = schema.missing >= Missing::any;
  if (missing_matches_all) test = aq::format("({} OR {})", is_missing(attribute, syntax), test);
  if (marked.empty()) return test;
  return missing_matches_all || condition.test == Test::missing
             ? aq::format("({} OR {})", marked, test)
             : aq::format("{} AND NOT ({})", test, marked);
}

}  // namespace aq
