#include "classify/density.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "aq/core/dispatch.hpp"
#include "aq/core/parallel.hpp"
#include "aq/table/level_counts.hpp"

namespace aq {
namespace {

std::vector<double> level_weights(const Column& column, RowSpan rows,
                                  std::span<const double> weights) {
  if (weights.empty()) return {std::from_range, level_counts(column, rows)};
  std::vector<double> sums(column.levels() + missing_kinds);
  for (const Row row : rows) sums[column.code(row)] += weights[row];
  sums.resize(column.levels());
  return sums;
}

Domains::Numeric numeric_domain(std::uint32_t attribute, const Column& column, RowSpan rows,
                                const std::vector<Code>& seen, std::span<const double> weights) {
  const std::vector<double>& numbers = column.numbers();
  const double unit = std::max({-numbers[seen.front()], numbers[seen.back()], 1e-300});
  std::vector<double> steps = steps_between(column, seen, unit);
  // The median, which an outlier does not move.
  const auto step = steps.begin() + (std::ssize(steps) - 1) / 2;
  std::ranges::nth_element(steps, step);
  return {attribute, unit, moments(column, rows, unit, weights), rounding_variance(*step)};
}

AQ_DISPATCHED void add_normal(const Cell* __restrict cells, std::size_t count, double per_unit,
                              Normal normal, double* __restrict scores) {
  const auto add = [&](std::size_t i) {
    const double term = normal.log_density(cells[i].number() * per_unit);
    scores[i] += term == term ? term : 0;  // A missing cell is NaN.
  };
  // A whole number of vectors first, or the compiler uses none.
  const std::size_t whole = count & ~std::size_t{7};
  for (std::size_t i = 0; i < whole; ++i) add(i);
  for (std::size_t i = whole; i < count; ++i) add(i);
}

void add_frequency(const Cell* cells, std::size_t count, std::span<const float> logs,
                   double* scores) {
  const std::uint64_t other = logs.size() - 1;
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint64_t code = cells[i].value() | -static_cast<std::uint64_t>(!cells[i].is_value());
    scores[i] += logs[std::min(code, other)];
  }
}

}  // namespace

void Moments::add(const Moments& other) {
  if (other.count == 0) return;
  const double share = other.count / (count + other.count);
  const double apart = other.mean - mean;
  const double squares = variance * std::max(count - 1, 0.0) +
                         other.variance * std::max(other.count - 1, 0.0) +
                         apart * apart * count * share;
  count += other.count;
  mean += apart * share;
  variance = squares / std::max(count - 1, 1.0);
}

Moments moments(const Column& column, RowSpan rows, double unit, std::span<const double> weights) {
  return column.with_codes([&](const auto* codes) {
    const double per_unit = 1 / unit;
    const auto each_known = [&](const auto& use) {
      for (const Row row : rows) {
        if (codes[row] < column.levels())
          use(column.numbers()[codes[row]] * per_unit, weight_of(weights, row));
      }
    };
    double count = 0;
    double sum = 0;
    each_known([&](double x, double weight) { count += weight, sum += weight * x; });
    const double mean = count > 0 ? sum / count : 0;
    double squares = 0;
    each_known([&](double x, double weight) { squares += weight * (x - mean) * (x - mean); });
    return Moments{count, mean, squares / std::max(count - 1, 1.0)};
  });
}

std::vector<double> steps_between(const Column& column, std::span<const Code> seen, double unit) {
  std::vector<double> steps(seen.size() - 1);
  for (std::size_t i = 0; i < steps.size(); ++i) {
    steps[i] = column.numbers()[seen[i + 1]] / unit - column.numbers()[seen[i]] / unit;
  }
  return steps;
}

std::vector<Code> codes_seen(std::span<const std::uint32_t> counts) {
  std::vector<Code> seen;
  for (Code code = 0; code < counts.size(); ++code) {
    if (counts[code] > 0) seen.push_back(code);
  }
  return seen;
}

Normal::Normal(const Moments& own, const Domains::Numeric& domain)
    : mean(own.count > 0 ? own.mean : domain.all.mean) {
  const double variance =
      std::max(own.count > 1 ? own.variance : domain.all.variance, domain.least_variance);
  half_precision = 0.5 / variance;
  log_peak = -0.5 * std::log(variance);
}

Domains::Domains(const Table& table, RowSpan rows) {
  std::vector<std::optional<Numeric>> as_numeric(table.attribute_count());
  std::vector<std::optional<Nominal>> as_nominal(table.attribute_count());
  const auto survey = [&](std::uint32_t attribute) {
    const Column& column = table.column(attribute);
    std::vector<Code> seen = codes_seen(level_counts(column, rows));
    if (seen.size() < 2) return;
    if (table.attribute(attribute).is_numeric()) {
      as_numeric[attribute] = numeric_domain(attribute, column, rows, seen, table.row_weights());
    } else {
      as_nominal[attribute] = Nominal{attribute, std::move(seen)};
    }
  };
  parallel_for(table.attribute_count(), survey, rows.size() * table.attribute_count() > 100'000);
  for (const std::optional<Numeric>& domain : as_numeric) {
    if (domain) numerics.push_back(*domain);
  }
  for (std::optional<Nominal>& domain : as_nominal) {
    if (domain) nominals.push_back(std::move(*domain));
  }
}

SufficientStatistics::SufficientStatistics(const Domains& domains, const Table& table,
                                           RowSpan members) {
  const std::span<const double> weights = table.row_weights();
  rows = total_weight(weights, members);
  numbers.reserve(domains.numerics.size());
  for (const Domains::Numeric& domain : domains.numerics) {
    numbers.push_back(moments(table.column(domain.attribute), members, domain.unit, weights));
  }
  values.reserve(domains.nominals.size());
  for (const Domains::Nominal& domain : domains.nominals) {
    values.push_back(level_weights(table.column(domain.attribute), members, weights));
  }
}

void SufficientStatistics::add(const SufficientStatistics& other) {
  rows += other.rows;
  for (std::size_t i = 0; i < numbers.size(); ++i) numbers[i].add(other.numbers[i]);
  for (std::size_t i = 0; i < values.size(); ++i) {
    std::ranges::transform(values[i], other.values[i], values[i].begin(), std::plus());
  }
}

Density::Density(const Domains& domains, const SufficientStatistics& statistics)
    : log_size_(std::log(statistics.rows)) {
  numbers_.reserve(domains.numerics.size());
  for (const Domains::Numeric& domain : domains.numerics) {
    numbers_.push_back(
        {domain.attribute, 1 / domain.unit, {statistics.numbers[numbers_.size()], domain}});
  }
  frequencies_.reserve(domains.nominals.size());
  for (const Domains::Nominal& domain : domains.nominals) {
    const std::vector<double>& counts = statistics.values[frequencies_.size()];
    double total = 0;
    for (const Code code : domain.seen) total += counts[code] + 1;
    const double log_total = std::log(total);
    std::vector<float> logs(counts.size() + 1);
    for (const Code code : domain.seen) {
      logs[code] =
          static_cast<float>((counts[code] > 0 ? std::log(counts[code] + 1) : 0) - log_total);
    }
    frequencies_.push_back({domain.attribute, std::move(logs)});
  }
}

void Density::score(const Cases& cases, std::span<double> scores) const {
  std::fill_n(scores.begin(), cases.size(), log_size_);
  for (const auto& [attribute, per_unit, normal] : numbers_) {
    add_normal(cases.column(attribute).data(), cases.size(), per_unit, normal, scores.data());
  }
  for (const auto& [attribute, logs] : frequencies_) {
    add_frequency(cases.column(attribute).data(), cases.size(), logs, scores.data());
  }
}

}  // namespace aq
