#include "induce/weighted/canonical.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "aq/rules/coverage.hpp"
#include "induce/weighted/settings.hpp"

namespace aq::weighted {
namespace {

/// Each row as often as it weighs; none if a weight is not whole, or they come to too many.
RowList repeated_rows(const Table& table, RowSpan rows) {
  RowList repeated;
  for (const Row row : rows) {
    const double weight = table.row_weights().empty() ? 1 : table.row_weights()[row];
    const double total = weight + static_cast<double>(repeated.size());
    if (weight != std::floor(weight) || total > settings::tiny_table) return {};
    repeated.resize(static_cast<std::size_t>(total), row);
  }
  return repeated;
}

/// By class and then by cells. Names go by their spelling, as their codes follow the rows' order.
bool precedes(const Table& table, Row first, Row second) {
  const std::vector<std::string>& classes = table.schema().decision.values;
  if (table.class_of(first) != table.class_of(second)) {
    return classes[table.class_of(first)] < classes[table.class_of(second)];
  }
  for (std::size_t index = 0; index < table.attribute_count(); ++index) {
    const Column& column = table.column(index);
    const Attribute& attribute = table.attribute(index);
    const Code a = column.code(first);
    const Code b = column.code(second);
    if (a == b) continue;
    const bool are_names = attribute.type == Type::nominal && std::max(a, b) < column.levels();
    return are_names ? attribute.values[a] < attribute.values[b] : a < b;
  }
  return false;
}

/// Sorts a nominal attribute's values by spelling, and its `codes` follow.
void sort_values(Attribute& attribute, std::span<Code> codes) {
  const std::vector<std::string> before = attribute.values;
  std::ranges::sort(attribute.values);
  for (Code& code : codes) {
    if (code >= before.size()) continue;
    code = std::ranges::lower_bound(attribute.values, before[code]) - attribute.values.begin();
  }
}

/// `rows` may repeat, and be in any order.
Table table_of_rows(const Table& table, const RowList& rows) {
  CodeList::Tile tile{};
  static_assert(settings::tiny_table <= std::tuple_size_v<CodeList::Tile>);
  Schema schema = table.schema();
  std::vector<Column> columns;
  for (std::size_t index = 0; index < table.attribute_count(); ++index) {
    const Column& column = table.column(index);
    std::ranges::transform(rows, tile.begin(), [&column](Row row) { return column.code(row); });
    Attribute& attribute = schema.attributes[index];
    if (attribute.type == Type::nominal) sort_values(attribute, std::span(tile).first(rows.size()));
    CodeList codes;
    codes.append(tile, rows.size(), column.levels() + missing_kinds);
    columns.emplace_back(std::move(codes), column.levels(), column.has_missing(), column.numbers());
  }
  std::vector<Code> classes;
  for (const Row row : rows) classes.push_back(table.class_of(row));
  return {std::move(schema), std::move(columns), std::move(classes)};
}

}  // namespace

RuleSet learn_canonically(const TrainingSet& cases, std::optional<Code> positive,
                          const InduceOptions& options, const Monitor& monitor) {
  const Table& table = cases.table();
  RowList rows = table.groups().empty() ? repeated_rows(table, cases.table_rows()) : RowList{};
  if (rows.empty()) return learn_rules(cases, positive, options, monitor);

  std::ranges::sort(rows, [&table](Row a, Row b) { return precedes(table, a, b); });
  const Table sorted = table_of_rows(table, rows);
  const RowList all = sorted.all_rows();
  const TrainingSet sorted_cases(sorted, all, settings::bins);
  // For each concept of `cases`, its place among the sorted ones.
  std::vector<Code> places;
  for (const TrainingSet::Concept& run : cases.concepts()) {
    const auto& others = sorted_cases.concepts();
    places.push_back(std::ranges::find(others, run.decision, &TrainingSet::Concept::decision) -
                     others.begin());
  }
  RuleSet rules =
      learn_rules(sorted_cases, positive.transform([&places](Code code) { return places[code]; }),
                  options, monitor);

  const auto put_back = [&places](auto& by_concept) {
    const auto found = by_concept;
    for (std::size_t i = 0; i < places.size(); ++i) by_concept[i] = found[places[i]];
  };
  put_back(rules.schema.decision.values);
  put_back(rules.bases);
  for (Rule& rule : rules.rules) {
    rule.decision = std::ranges::find(places, rule.decision) - places.begin();
  }
  recount(rules, table, cases.table_rows());
  return rules;
}

}  // namespace aq::weighted
