#include "validate/levels.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <map>
#include <ranges>

#include "aq/core/order.hpp"

namespace aq {
namespace {

constexpr std::size_t histogram_bins = 24;
constexpr double unbounded = std::numeric_limits<double>::infinity();

/// A threshold, and whether a number that equals it lies below it.
using Cut = std::pair<double, bool>;

/// Ascending. Of too many, those at even steps through the tests' weight.
std::vector<Cut> chosen_cuts(std::span<const WeightedTest> tests, std::size_t most) {
  std::map<Cut, double> weights;
  for (const auto& [test, weight] : tests) {
    for (const Condition& condition : test->conditions) {
      if (condition.test != Test::interval) continue;
      const auto& [low, high, low_closed, high_closed] = condition.interval;
      if (std::isfinite(low)) weights[{low, !low_closed}] += weight;
      if (std::isfinite(high)) weights[{high, high_closed}] += weight;
    }
  }
  const double step = std::ranges::fold_left(weights | std::views::values, 0.0, std::plus{}) /
                      static_cast<double>(most);
  std::vector<Cut> cuts;
  double passed = step / 2;
  for (const auto& [cut, weight] : weights) {
    const bool passes_step = std::floor((passed + weight) / step) > std::floor(passed / step);
    if (weights.size() <= most || (passes_step && cuts.size() < most)) cuts.push_back(cut);
    passed += weight;
  }
  return cuts;
}

std::vector<Condition> ranges_between(const std::vector<Cut>& cuts) {
  std::vector<Condition> ranges;
  Cut low{-unbounded, true};
  for (std::size_t i = 0; i <= cuts.size(); ++i) {
    const Cut high = i < cuts.size() ? cuts[i] : Cut{unbounded, true};
    ranges.push_back(
        {.test = Test::interval, .interval = {low.first, high.first, !low.second, high.second}});
    low = high;
  }
  return ranges;
}

/// A condition for each value that occurs, or if those are too many for each group of values that
/// no test tells apart. Of groups that are still too many, the largest.
std::vector<Condition> value_sets(std::span<const Cell> cells, std::span<const WeightedTest> tests,
                                  std::size_t most) {
  std::map<Code, RowList> rows_of;
  for (Row row = 0; row < cells.size(); ++row) {
    const Cell cell = cells[row];
    if (cell.is_value() && cell.value() != Cell::unseen) rows_of[cell.value()].push_back(row);
  }
  struct Group {
    std::vector<Code> values;
    std::size_t rows = 0;
  };
  std::vector<Group> groups;
  std::map<std::vector<bool>, std::size_t> places;
  for (const auto& [value, rows] : rows_of) {
    std::vector<bool> passed;
    for (const WeightedTest& one : tests) passed.push_back(one.test->rows.contains(rows.front()));
    if (rows_of.size() <= most) places.clear();
    const auto [entry, is_new] = places.emplace(std::move(passed), groups.size());
    if (is_new) groups.emplace_back();
    groups[entry->second].values.push_back(value);
    groups[entry->second].rows += rows.size();
  }
  if (groups.size() > most) {
    sort_descending(groups, &Group::rows);
    groups.resize(most - 1);
    std::ranges::sort(groups, {}, &Group::values);
  }
  std::vector<Condition> sets;
  sets.reserve(groups.size());
  for (Group& group : groups) sets.push_back({.values = std::move(group.values)});
  return sets;
}

/// Sets the range that a plot should show, and the histogram.
void measure_spread(Effect& effect, std::span<const Cell> cells, const std::vector<Cut>& cuts) {
  std::vector<double> numbers;
  for (const Cell cell : cells) {
    if (cell.is_number()) numbers.push_back(cell.number());
  }
  if (numbers.empty()) return;
  std::ranges::sort(numbers);
  const std::size_t tail = numbers.size() / 100;
  double low = numbers[tail];
  double high = numbers[numbers.size() - 1 - tail];
  if (!cuts.empty()) {
    low = std::min(low, std::max(cuts.front().first, numbers.front()));
    high = std::max(high, std::min(cuts.back().first, numbers.back()));
  }
  // Room for the outer steps. The bound keeps the width finite where cells stand for infinity.
  constexpr double largest = 1e300;
  low = std::clamp(low, -largest, largest);
  high = std::clamp(high, -largest, largest);
  const double room = high > low ? (high - low) / 25 : std::max(1.0, std::abs(low) / 25);
  effect.low = low - room;
  effect.high = high + room;
  effect.histogram.assign(histogram_bins, 0);
  for (const double number : numbers) {
    const double place = (number - effect.low) / (effect.high - effect.low);
    if (place >= 0 && place < 1)
      ++effect.histogram[static_cast<std::size_t>(place * histogram_bins)];
  }
}

}  // namespace

std::vector<double> LevelledRows::excess(const AttributeTest& test) const {
  std::vector<double> shares;
  shares.reserve(rows.size());
  for (const auto& [level, members] : std::views::zip(effect.levels, rows)) {
    shares.push_back(static_cast<double>(members.count_common(test.rows)) /
                         static_cast<double>(level.rows) -
                     test.share);
  }
  return shares;
}

LevelledRows divide_into_levels(const Schema& schema, const Cases& cases, std::size_t attribute,
                                std::span<const WeightedTest> tests, std::size_t most) {
  const std::span<const Cell> cells = cases.column(attribute);
  const bool is_numeric = schema.attributes[attribute].is_numeric();
  const std::vector<Cut> cuts = chosen_cuts(tests, most - 1);
  std::vector<Condition> conditions =
      is_numeric ? ranges_between(cuts) : value_sets(cells, tests, most);

  const std::size_t others = conditions.size();
  std::vector<std::size_t> by_value(schema.attributes[attribute].values.size(), others);
  for (std::size_t level = 0; level < others; ++level) {
    for (const Code value : conditions[level].values) by_value[value] = level;
  }
  const auto level_of = [&](Cell cell) -> std::size_t {
    if (cell.is_missing()) return others + 1;
    if (cell.is_value()) return cell.value() < by_value.size() ? by_value[cell.value()] : others;
    return std::ranges::upper_bound(cuts, Cut{cell.number(), false}) - cuts.begin();
  };
  std::vector<RowSet> members(others + 2, RowSet(cells.size()));
  for (Row row = 0; row < cells.size(); ++row) members[level_of(cells[row])].insert(row);

  LevelledRows result{{attribute}};
  for (std::size_t level = 0; level < members.size(); ++level) {
    const std::size_t rows = members[level].count();
    if (rows == 0) continue;
    std::optional<Condition> condition;
    if (level < others) condition = std::move(conditions[level]);
    if (level > others) condition = Condition{.test = Test::missing};
    result.effect.levels.push_back({std::move(condition), rows});
    result.rows.push_back(std::move(members[level]));
  }
  measure_spread(result.effect, cells, cuts);
  return result;
}

}  // namespace aq
