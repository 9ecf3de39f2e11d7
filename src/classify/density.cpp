#include "classify/density.hpp"

#include <algorithm>
#include <cmath>

#include "aq/core/dispatch.hpp"
#include "aq/table/level_counts.hpp"

namespace aq {
namespace {

Domains::Numeric numeric_domain(std::uint32_t attribute, const Column& column, RowSpan rows,
                                const std::vector<Code>& seen) {
  const std::vector<double>& numbers = column.numbers();
  const double unit = std::max({-numbers[seen.front()], numbers[seen.back()], 1e-300});
  std::vector<double> steps = steps_between(column, seen, unit);
  // The median, which an outlier does not move.
  const auto step = steps.begin() + (std::ssize(steps) - 1) / 2;
  std::ranges::nth_element(steps, step);
  return {attribute, unit, moments(column, rows, unit), rounding_variance(*step)};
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

}  // namespace

Moments moments(const Column& column, RowSpan rows, double unit) {
  return column.with_codes([&](const auto* codes) {
    const double per_unit = 1 / unit;
    const auto each_known = [&](const auto& use) {
      for (const Row row : rows) {
        if (codes[row] < column.levels()) use(column.numbers()[codes[row]] * per_unit);
      }
    };
    double count = 0;
    double sum = 0;
    each_known([&](double x) { ++count, sum += x; });
    const double mean = sum / std::max(count, 1.0);
    double squares = 0;
    each_known([&](double x) { squares += (x - mean) * (x - mean); });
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
  for (std::uint32_t attribute = 0; attribute < table.attribute_count(); ++attribute) {
    const Column& column = table.column(attribute);
    std::vector<Code> seen = codes_seen(level_counts(column, rows));
    if (seen.size() < 2) continue;
    if (table.attribute(attribute).is_numeric()) {
      numerics.push_back(numeric_domain(attribute, column, rows, seen));
    } else {
      nominals.push_back({attribute, std::move(seen)});
    }
  }
}

Density::Density(const Domains& domains, const Table& table, RowSpan rows)
    : log_size_(std::log(rows.size())) {
  numbers_.reserve(domains.numerics.size());
  for (const Domains::Numeric& domain : domains.numerics) {
    const Moments own = moments(table.column(domain.attribute), rows, domain.unit);
    numbers_.push_back({domain.attribute, 1 / domain.unit, {own, domain}});
  }
  frequencies_.reserve(domains.nominals.size());
  for (const Domains::Nominal& domain : domains.nominals) {
    const Column& column = table.column(domain.attribute);
    const std::vector<std::uint32_t> counts = level_counts(column, rows);
    double total = 0;
    for (const Code code : domain.seen) total += counts[code] + 1;
    const double log_total = std::log(total);
    std::vector<float> logs(column.levels() + 1);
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
    const auto other = static_cast<Code>(logs.size() - 1);
    double* score = scores.data();
    for (const Cell cell : cases.column(attribute)) {
      *score++ += logs[cell.is_value() ? std::min(cell.value(), other) : other];
    }
  }
}

}  // namespace aq
