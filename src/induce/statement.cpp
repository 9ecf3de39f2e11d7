#include "induce/statement.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <numeric>
#include <optional>

#include "aq/core/format.hpp"
#include "aq/core/parallel.hpp"

namespace aq {
namespace {

/// A day if one will do, else an hour, a minute or a second.
double round_date(double lower, double upper) {
  const double middle = std::midpoint(lower, upper);
  for (const double unit : {86400.0, 3600.0, 60.0, 1.0}) {
    const double rounded = std::floor(middle / unit) * unit;
    if (rounded >= lower) return rounded;
  }
  return lower;
}

/// The number between the training cases with codes below `cut` and the others, if there are both.
std::optional<double> threshold_before(const AttributeBlocks& blocks, Type type, Code cut) {
  const std::vector<double>& numbers = blocks.column().numbers();
  Code upper = cut;
  while (upper < numbers.size() && !blocks.occurs(upper)) ++upper;
  while (cut > 0 && !blocks.occurs(cut - 1)) --cut;
  if (cut == 0 || upper == numbers.size()) return std::nullopt;
  return (type == Type::date ? round_date : round_threshold)(numbers[cut - 1], numbers[upper]);
}

/// The column's codes in the order in which the training rows first show them.
std::vector<Code> codes_by_appearance(const TrainingSet& cases, const AttributeBlocks& blocks) {
  std::vector<Code> codes;
  codes.reserve(blocks.value_count());
  RowSet unseen(blocks.column().levels() + missing_kinds, 0, blocks.column().levels());
  blocks.column().with_codes([&](const auto* cells) {
    for (const Row row : cases.table_rows()) {
      if (!unseen.contains(cells[row])) continue;
      unseen.erase(cells[row]);
      codes.push_back(cells[row]);
      if (codes.size() == blocks.value_count()) return;
    }
  });
  return codes;
}

}  // namespace

// Adding 0 turns -0 into 0.
double in_hundredths(double figure) { return std::round(100 * figure) / 100 + 0.0; }

double round_threshold(double lower, double upper) {
  const double middle = std::midpoint(lower, upper);
  const double leeway = upper / 4 - lower / 4;
  const auto is_near = [&](double rounded) {
    return std::abs(rounded - middle) <= leeway && rounded < upper;
  };
  if (is_near(0)) return 0;
  // Powers of ten are exact up to 1e22, so within that one operation gives the nearest double.
  if (leeway > 1e-20 && leeway < 1e20) {
    double scale = 1;
    while (scale < std::min(std::abs(middle), 1e22)) scale *= 10;
    for (; scale >= 1; scale /= 10) {
      if (const double rounded = std::round(middle / scale) * scale; is_near(rounded))
        return rounded;
    }
    for (scale = 10; scale <= 1e22; scale *= 10) {
      if (const double rounded = std::round(middle * scale) / scale; is_near(rounded))
        return rounded;
    }
  }
  for (int decimals = 0; decimals < std::numeric_limits<double>::max_digits10; ++decimals) {
    const std::string text = aq::format("{:.{}e}", middle, decimals);
    double rounded = upper;
    std::from_chars(text.data(), text.data() + text.size(), rounded);
    if (is_near(rounded)) return rounded;
  }
  return lower;
}

Statement::Statement(const TrainingSet& cases, Negation negation)
    : cases_(cases), negation_(negation), domains_(cases.attribute_count()) {}

const Attribute& Statement::attribute(std::size_t column) { return domain(column).attribute; }

const Statement::Domain& Statement::domain(std::size_t column) {
  Domain& made = domains_[column];
  if (made.is_made) return made;
  made.is_made = true;
  const Attribute& source = cases_.table().attribute(column);
  made.attribute = {
      source.name, source.is_numeric() ? source.type : Type::nominal, {}, source.scale};
  if (source.is_numeric()) return made;
  made.column_codes = source.type == Type::ordinal
                          ? first_rows(source.values.size())
                          : codes_by_appearance(cases_, cases_.attribute(column));
  made.own_codes.resize(source.values.size());
  made.attribute.values.reserve(made.column_codes.size());
  for (const Code code : made.column_codes) {
    made.own_codes[code] = static_cast<Code>(made.attribute.values.size());
    made.attribute.values.push_back(source.values[code]);
  }
  return made;
}

Condition Statement::condition(const Term& term) {
  if (term.kind == Term::Kind::missing) return {term.attribute, Test::missing};
  const Domain& values = domain(term.attribute);
  if (values.attribute.is_numeric()) return interval_condition(term);
  Condition condition{term.attribute, Test::values, term.kind != Term::Kind::one_of};
  if (term.kind == Term::Kind::range) {
    std::ranges::copy_if(values.column_codes, std::back_inserter(condition.values),
                         [&term](Code code) { return !term.accepts(code); });
  } else {
    condition.values.reserve(std::max<std::size_t>(term.values.size(), 4));
    for (const Code code : term.values) condition.values.push_back(values.own_codes[code]);
    std::ranges::sort(condition.values);
  }
  if (condition.values.empty()) return {term.attribute, Test::known};
  restate(condition, values.column_codes.size(), negation_);
  return condition;
}

Condition Statement::interval_condition(const Term& term) const {
  const AttributeBlocks& blocks = cases_.attribute(term.attribute);
  const Type type = cases_.table().attribute(term.attribute).type;
  Condition condition{term.attribute, Test::interval};
  Interval& interval = condition.interval;
  if (term.low > 0) interval.low = threshold_before(blocks, type, term.low).value_or(interval.low);
  if (term.high != Term::unbounded) {
    interval.high = threshold_before(blocks, type, term.high + 1).value_or(interval.high);
  }
  if (interval == Interval{}) condition.test = Test::known;
  return condition;
}

RuleSet Statement::rule_set(const std::vector<Clause>& clauses) {
  const Schema& source = cases_.table().schema();
  RuleSet rules;
  rules.schema = {
      {}, {source.decision.name}, source.missing_marks, source.missing, source.notation};
  for (const TrainingSet::Concept& run : cases_.concepts()) {
    rules.schema.decision.values.push_back(source.decision.values[run.decision]);
    rules.class_sizes.push_back(run.size());
  }

  std::vector<std::uint32_t> places(cases_.attribute_count());
  for (const Clause& clause : clauses) {
    for (const Term& term : clause.terms) places[term.attribute] = 1;
  }
  for (std::size_t column = 0; column < places.size(); ++column) {
    if (places[column] == 0) continue;
    places[column] = static_cast<std::uint32_t>(rules.schema.attributes.size());
    rules.schema.attributes.push_back(attribute(column));
  }

  // Every domain is made by now, so threads only read them.
  rules.rules.resize(clauses.size());
  const auto state = [&](std::size_t index) {
    const Clause& clause = clauses[index];
    Rule& rule = rules.rules[index];
    rule.number = index + 1;
    rule.decision = static_cast<Code>(clause.concept_index);
    rule.weight = clause.weight;
    rule.coverage = clause.coverage;
    rule.conditions.reserve(clause.terms.size());
    for (const Term& term : clause.terms) {
      rule.conditions.emplace_back(condition(term)).attribute = places[term.attribute];
    }
  };
  parallel_for_runs(clauses.size(), 64, clauses.size() > 500,
                    [&](std::size_t first, std::size_t end) {
                      for (std::size_t index = first; index < end; ++index) state(index);
                    });
  return rules;
}

}  // namespace aq
