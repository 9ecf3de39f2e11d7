#include "induce/statement.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <numeric>
#include <optional>
#include <ranges>

#include "aq/core/format.hpp"
#include "aq/core/parallel.hpp"

namespace aq {
namespace {

/// Rounded to so many decimals of its scientific form.
double with_decimals(double number, int decimals) {
  const std::string text = aq::format("{:.{}e}", number, decimals);
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

/// A day if one will do, else an hour, a minute or a second.
double round_date(double lower, double upper) {
  const double middle = std::midpoint(lower, upper);
  for (const double unit : {86400.0, 3600.0, 60.0, 1.0}) {
    const double rounded = std::floor(middle / unit) * unit;
    if (rounded >= lower) return rounded;
  }
  return lower;
}

/// A gap under this share of a column's range is narrow.
constexpr double narrow_gap = 0.05;

/// The number with fewest digits that is at least `lower` and below `upper`.
double roundest_in(double lower, double upper) {
  if (lower <= 0 && upper > 0) return 0;
  const double middle = std::midpoint(lower, upper);
  for (int decimals = 0; decimals < std::numeric_limits<double>::digits10; ++decimals) {
    for (const double near : {middle, lower}) {
      const double rounded = with_decimals(near, decimals);
      if (lower <= rounded && rounded < upper) return rounded;
    }
  }
  return lower;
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
    while (scale >= 1) {
      if (const double rounded = std::round(middle / scale) * scale; is_near(rounded))
        return rounded;
      scale /= 10;
    }
    scale = 1;
    for (int decimals = 1; decimals <= 22; ++decimals) {
      scale *= 10;
      if (const double rounded = std::round(middle * scale) / scale; is_near(rounded))
        return rounded;
    }
  }
  for (int decimals = 0; decimals < std::numeric_limits<double>::max_digits10; ++decimals) {
    if (const double rounded = with_decimals(middle, decimals); is_near(rounded)) return rounded;
  }
  return lower;
}

Statement::Statement(const TrainingSet& cases, Negation negation, Thresholds thresholds)
    : cases_(cases),
      negation_(negation),
      thresholds_(thresholds),
      domains_(cases.attribute_count()) {}

const Attribute& Statement::attribute(std::size_t column) { return domain(column).attribute; }

const Statement::Domain& Statement::domain(std::size_t column) {
  Domain& made = domains_[column];
  if (made.is_made) return made;
  made.is_made = true;
  const Attribute& source = cases_.table().attribute(column);
  made.attribute = {source.name,
                    source.is_numeric() ? source.type : Type::nominal,
                    {},
                    source.scale,
                    source.first_year};
  if (source.type == Type::number && thresholds_ != Thresholds::midway) describe_numbers(column);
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

void Statement::describe_numbers(std::size_t column) {
  const AttributeBlocks& blocks = cases_.attribute(column);
  if (blocks.value_count() == 0) return;
  const std::vector<double>& numbers = blocks.column().numbers();
  auto codes = std::views::iota(Code{0}, blocks.column().levels()) |
               std::views::filter([&blocks](Code code) { return blocks.occurs(code); });
  const double lowest = numbers[codes.front()];
  const double highest = numbers[codes.back()];
  Domain& made = domains_[column];
  made.is_whole = std::ranges::all_of(
      codes, [&numbers](Code code) { return numbers[code] == std::floor(numbers[code]); });
  made.is_flag = made.is_whole && lowest == 0 && highest == 1;
  made.range = highest - lowest;
}

/// The number between the training cases with codes below `cut` and the others, if there are both.
std::optional<double> Statement::threshold_before(std::size_t column, Code cut) const {
  const AttributeBlocks& blocks = cases_.attribute(column);
  const std::vector<double>& numbers = blocks.column().numbers();
  Code next = cut;
  while (next < numbers.size() && !blocks.occurs(next)) ++next;
  while (cut > 0 && !blocks.occurs(cut - 1)) --cut;
  if (cut == 0 || next == numbers.size()) return std::nullopt;
  const double lower = numbers[cut - 1];
  const double upper = numbers[next];
  const Domain& values = domains_[column];
  if (values.attribute.type == Type::date) return round_date(lower, upper);
  const bool is_narrow =
      thresholds_ == Thresholds::roundest && upper - lower < narrow_gap * values.range;
  const double threshold = is_narrow ? roundest_in(lower, upper) : round_threshold(lower, upper);
  return values.is_whole ? std::floor(threshold) + 0.0 : threshold;
}

Condition Statement::interval_condition(const Term& term) const {
  Condition condition{term.attribute, Test::interval};
  Interval& interval = condition.interval;
  if (term.low > 0)
    interval.low = threshold_before(term.attribute, term.low).value_or(interval.low);
  if (term.high != Term::unbounded)
    interval.high = threshold_before(term.attribute, term.high + 1).value_or(interval.high);
  if (interval == Interval{}) {
    condition.test = Test::known;
  } else if (domains_[term.attribute].is_flag) {
    const double flag = std::isfinite(interval.low) ? 1 : 0;
    interval = {flag, flag, true, true};
  }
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
