#include "reference.hpp"

#include <algorithm>
#include <functional>
#include <memory>
#include <set>

namespace aq::test {
namespace {

bool is_missing(const Table& table, std::size_t column, Row row, Missing kind) {
  return table.column(column).cell(row) == Cell::of_missing(kind);
}

/// The known codes that a cell stands for, but for `*`.
std::set<Code> values_of(const Table& table, std::size_t column, Row row) {
  const Column& cells = table.column(column);
  if (cells.code(row) < cells.levels()) return {cells.code(row)};
  std::set<Code> values;
  if (!is_missing(table, column, row, Missing::concept_value)) return values;
  for (Row other = 0; other < table.row_count(); ++other) {
    if (table.class_of(other) == table.class_of(row) && cells.code(other) < cells.levels()) {
      values.insert(cells.code(other));
    }
  }
  return values;
}

CaseSet cases_where(const Table& table, const std::function<bool(Row)>& holds) {
  CaseSet cases;
  for (Row row = 0; row < table.row_count(); ++row) cases.set(row, holds(row));
  return cases;
}

CaseSet missing_cells(const Table& table, std::size_t column, Missing kind) {
  return cases_where(table, [&](Row row) { return is_missing(table, column, row, kind); });
}

/// The block of each known code.
std::vector<CaseSet> value_blocks(const Table& table, std::size_t column) {
  std::vector<CaseSet> blocks(table.column(column).levels(),
                              missing_cells(table, column, Missing::any));
  for (Row row = 0; row < table.row_count(); ++row) {
    for (const Code value : values_of(table, column, row)) blocks[value].set(row);
  }
  return blocks;
}

CaseSet united(const std::vector<CaseSet>& blocks, std::size_t first, std::size_t last) {
  CaseSet cases;
  for (std::size_t code = first; code < last; ++code) cases |= blocks[code];
  return cases;
}

CaseSet everyone(const Table& table) {
  return ~CaseSet() >> (CaseSet().size() - table.row_count());
}

std::vector<CaseSet> characteristic_sets(const Table& table, std::span<const std::size_t> ignored) {
  std::vector<CaseSet> sets(table.row_count(), everyone(table));
  for (std::size_t column = 0; column < table.attribute_count(); ++column) {
    if (std::ranges::contains(ignored, column)) continue;
    const std::vector<CaseSet> blocks = value_blocks(table, column);
    const CaseSet plain = missing_cells(table, column, Missing::plain);
    for (Row row = 0; row < table.row_count(); ++row) {
      CaseSet alike;
      for (const Code value : values_of(table, column, row)) alike |= blocks[value];
      if (plain[row]) alike = plain;
      if (alike.any()) sets[row] &= alike;
    }
  }
  return sets;
}

bool accepts(const Condition& condition, const std::set<std::string_view>& listed,
             const Table& table, std::size_t column, Code code) {
  if (condition.test == Test::missing || condition.test == Test::known) {
    return condition.test == Test::known;
  }
  if (condition.test == Test::interval) {
    return condition.interval.contains(table.column(column).numbers()[code]);
  }
  return listed.contains(table.attribute(column).values[code]) != condition.negated;
}

struct PlainPair {
  std::size_t column;
  /// -1 for `<=` the cut, 1 for above it, 0 for a value.
  int side;
  std::size_t cut;
  CaseSet block;
  /// For a cut, the block of each value of its column.
  std::shared_ptr<const std::vector<CaseSet>> values;

  /// Implied pairs add nothing, and contradictory ones make no rule.
  bool rules_out(const PlainPair& other) const {
    if (column != other.column) return false;
    if (side == 0 || other.side == 0) return true;
    return side < 0 ? other.cut >= cut : other.cut <= cut;
  }
};

std::vector<PlainPair> all_pairs(const Table& table) {
  std::vector<PlainPair> pairs;
  for (std::size_t column = 0; column < table.attribute_count(); ++column) {
    const std::vector<CaseSet> blocks = value_blocks(table, column);
    const PlainPair missing = {column, 0, 0, missing_cells(table, column, Missing::plain)};
    std::set<Code> seen;
    const bool is_nominal = table.attribute(column).type == Type::nominal;
    for (Row row = 0; row < table.row_count(); ++row) {
      const Code code = table.column(column).code(row);
      if (is_nominal && missing.block[row] && seen.insert(code).second) pairs.push_back(missing);
      if (code >= blocks.size() || !seen.insert(code).second) continue;
      if (is_nominal) pairs.push_back({column, 0, 0, blocks[code]});
    }
    if (is_nominal) continue;
    if (seen.size() == 1) pairs.push_back({column, 0, 0, blocks[*seen.begin()]});
    const auto values = std::make_shared<const std::vector<CaseSet>>(blocks);
    for (const Code code : seen) {
      if (code == *seen.begin()) continue;
      pairs.push_back({column, -1, code, united(blocks, 0, code), values});
      pairs.push_back({column, 1, code, united(blocks, code, blocks.size()), values});
    }
    pairs.push_back(missing);
  }
  return pairs;
}

CaseSet intersection(const std::vector<PlainPair>& rule, CaseSet cases) {
  for (const PlainPair& pair : rule) cases &= pair.block;
  return cases;
}

/// The two sides of an interval count as one block, which matters to attribute-concept cells.
bool matches_any(const std::vector<PlainPair>& rule, CaseSet cases) {
  cases = intersection(rule, cases);
  for (const PlainPair& lower : rule) {
    for (const PlainPair& upper : rule) {
      if (lower.column == upper.column && lower.side > 0 && upper.side < 0)
        cases &= united(*lower.values, lower.cut, upper.cut);
    }
  }
  return cases.any();
}

std::optional<std::vector<PlainPair>> grow(std::vector<PlainPair> open, CaseSet goal,
                                           const CaseSet& negatives) {
  std::vector<PlainPair> rule;
  while (rule.empty() || matches_any(rule, negatives)) {
    std::erase_if(open, [&goal](const PlainPair& pair) { return (pair.block & goal).none(); });
    if (open.empty()) return std::nullopt;
    const PlainPair best = std::ranges::max(open, {}, [&goal](const PlainPair& pair) {
      return std::pair((pair.block & goal).count(), ~pair.block.count());
    });
    std::erase_if(open, [&best](const PlainPair& pair) { return best.rules_out(pair); });
    std::erase_if(rule, [&best](const PlainPair& pair) { return best.rules_out(pair); });
    rule.push_back(best);
    goal &= best.block;
  }
  for (std::size_t i = rule.size(); i-- > 0;) {
    std::vector<PlainPair> others = rule;
    others.erase(others.begin() + i);
    if (!others.empty() && !matches_any(others, negatives)) rule = others;
  }
  return rule;
}

PlainRule described(const Table& table, const std::vector<PlainPair>& rule) {
  std::set<std::size_t> columns;
  CaseSet matched = everyone(table);
  for (const PlainPair& pair : rule) {
    columns.insert(pair.column);
    matched &= pair.block | missing_cells(table, pair.column, Missing::concept_value);
  }
  return {{columns.begin(), columns.end()}, matched};
}

}  // namespace

CaseSet concept_of(const Table& table, Code decision) {
  return cases_where(table, [&](Row row) { return table.class_of(row) == decision; });
}

std::vector<CaseSet> approximations(const Table& table, Conflicts conflicts, double probability,
                                    std::span<const std::size_t> ignored) {
  std::vector<CaseSet> concepts;
  concepts.reserve(table.class_count());
  for (Code decision = 0; decision < table.class_count(); ++decision) {
    concepts.push_back(concept_of(table, decision));
  }
  const std::vector<CaseSet> sets = characteristic_sets(table, ignored);
  std::vector<CaseSet> goals(concepts.size());
  for (Row row = 0; row < table.row_count(); ++row) {
    const CaseSet& own = concepts[table.class_of(row)];
    const CaseSet commonest = std::ranges::max(concepts, {}, [&](const CaseSet& members) {
      return std::pair((members & sets[row]).count(), members.count());
    });
    const double share = static_cast<double>((own & sets[row]).count()) / sets[row].count();
    if (conflicts == Conflicts::possible || (sets[row] & ~own).none() ||
        (conflicts == Conflicts::probable && share >= probability) ||
        (conflicts == Conflicts::majority && commonest == own)) {
      goals[table.class_of(row)] |= sets[row];
    }
  }
  return goals;
}

std::size_t column_named(const Table& table, const std::string& name) {
  const std::vector<Attribute>& attributes = table.schema().attributes;
  return std::ranges::find(attributes, name, &Attribute::name) - attributes.begin();
}

CaseSet matched_by(const RuleSet& rules, const Rule& rule, const Table& table, Reading reading) {
  CaseSet matched = everyone(table);
  for (const Condition& condition : rule.conditions) {
    const Attribute& own = rules.schema.attributes[condition.attribute];
    const std::size_t column = column_named(table, own.name);
    std::set<std::string_view> listed;
    for (const Code value : condition.values) listed.insert(own.values[value]);
    const auto holds = [&](Code code) { return accepts(condition, listed, table, column, code); };
    matched = cases_where(table, [&](Row row) {
      if (!matched[row]) return false;
      const Cell cell = table.column(column).cell(row);
      if (!cell.is_missing()) return holds(table.column(column).code(row));
      if (cell.missing() == Missing::concept_value && reading == Reading::learning) {
        return std::ranges::any_of(values_of(table, column, row), holds);
      }
      return cell.missing() >= Missing::any || condition.test == Test::missing;
    });
  }
  return matched;
}

std::optional<std::vector<PlainRule>> plain_lem2(const Table& table, const CaseSet& positives) {
  const std::vector<PlainPair> pairs = all_pairs(table);
  std::vector<PlainRule> rules;
  std::vector<CaseSet> covers;
  for (CaseSet goal = positives; goal.any(); goal &= ~covers.back()) {
    const auto rule = grow(pairs, goal, everyone(table) & ~positives);
    if (!rule) return std::nullopt;
    rules.push_back(described(table, *rule));
    covers.push_back(intersection(*rule, positives));
  }
  std::vector<PlainRule> needed;
  for (std::size_t i = 0; i < rules.size(); ++i) {
    if ((united(covers, 0, i) | united(covers, i + 1, covers.size())) == positives) {
      covers[i].reset();
    } else {
      needed.push_back(rules[i]);
    }
  }
  return needed;
}

}  // namespace aq::test
