#include "aq/distance/metric.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <limits>
#include <numeric>

#include "aq/core/dispatch.hpp"
#include "aq/core/error.hpp"
#include "aq/core/format.hpp"
#include "aq/core/parallel.hpp"
#include "aq/table/level_counts.hpp"
#include "distance/kernel.hpp"

namespace aq {
namespace {

constexpr float missing_coordinate = std::numeric_limits<float>::quiet_NaN();
constexpr float unseen = -1;
/// Bounds that keep every sum and square finite and normal in single precision.
constexpr double farthest = 1e18;
constexpr double lightest = 1e-20;

/// The power of ten that divides a range into one to ten million steps. Single precision holds
/// that many exactly, so numbers typed as decimals get whole coordinates and exact differences.
double decimal_unit(double half_range) {
  double unit = 1;
  while (half_range / unit >= 5e6) unit *= 10;
  while (half_range / unit < 5e5 && unit > 1e-300) unit /= 10;
  return unit;
}

float coordinate_of(double x, double centre, double unit) {
  // Halves, because the difference of two finite numbers can overflow.
  const double steps = (x / 2 - centre / 2) / unit * 2;
  return static_cast<float>(std::min(std::max(steps, -farthest), farthest));
}

AQ_DISPATCHED void place_numbers(std::span<const double> numbers, double centre, double unit,
                                 float* coordinates) {
  for (const double x : numbers) *coordinates++ = coordinate_of(x, centre, unit);
}

/// The weights over the heaviest.
std::vector<double> relative_weights(std::span<const double> given, std::size_t attributes) {
  std::vector<double> weights(attributes, 1);
  if (given.empty()) return weights;
  if (given.size() != attributes) {
    throw UsageError(aq::format("{} for {}: give one for each", counted(given.size(), "weight"),
                                counted(attributes, "attribute")));
  }
  if (!std::ranges::all_of(given, [](double w) { return w >= 0 && std::isfinite(w); })) {
    throw UsageError("a weight must be a finite number, 0 or more");
  }
  const double heaviest = std::ranges::max(given);
  if (heaviest == 0) throw UsageError("every weight is 0: at least one attribute must count");
  std::ranges::transform(given, weights.begin(), [heaviest](double weight) {
    return weight == 0 ? 0 : std::max(weight / heaviest, lightest);
  });
  return weights;
}

/// The points that fit the first-level cache, in the kernel's tiles of four blocks.
std::size_t cached_points(const Points& points) {
  constexpr std::size_t floats = 4096;
  constexpr std::size_t tile = 4 * Points::block_size;
  return tile * std::max<std::size_t>(1, floats / (tile * (points.dimensions() + 1)));
}

/// From a point to the points of `to` from `first`, which starts a block, up to `end`.
void measure_points(const Metric& metric, const Points& from, std::size_t point, const Points& to,
                    std::size_t first, std::size_t end, float* out) {
  constexpr std::size_t block = Points::block_size;
  measure_blocks(metric, from, point, to, first / block, (end - first) / block, out + first);
  if (end % block == 0) return;
  std::array<float, block> last;
  measure_blocks(metric, from, point, to, end / block, 1, last.data());
  std::copy_n(last.begin(), end % block, out + end - end % block);
}

}  // namespace

Metric::Axis::Axis(const Attribute& attribute, const Column& column, RowSpan rows, Scaling scaling)
    : nominal(attribute.type == Type::nominal) {
  const std::vector<std::uint32_t> counts = level_counts(column, rows);
  const auto is_seen = [&](Code code) { return counts[code] > 0; };
  if (nominal) {
    std::vector<Code> seen = first_rows(counts.size());
    std::erase_if(seen, std::not_fn(is_seen));
    // By name, so that the order of the rows does not matter.
    std::ranges::sort(seen, {}, [&](Code code) -> const auto& { return attribute.values[code]; });
    places.assign(counts.size(), unseen);
    for (const Code code : seen) places[code] = static_cast<float>(value_count++);
    range = value_count > 1 ? 1 : 0;
    return;
  }
  const std::size_t known = std::accumulate(counts.begin(), counts.end(), std::uint32_t{0});
  if (known == 0) return;
  Code least = 0;
  while (!is_seen(least)) ++least;
  Code greatest = counts.size() - 1;
  while (!is_seen(greatest)) --greatest;

  const auto number = [&](Code code) -> double {
    return attribute.is_numeric() ? column.numbers()[code] : code;
  };
  // Coordinates are finest near the centre: at the median, an outlier costs the others nothing.
  Code median = least;
  for (std::size_t below = counts[median]; 2 * below < known;) below += counts[++median];
  centre = number(median);
  const double half_range = number(greatest) / 2 - number(least) / 2;
  if (half_range > 0) unit = decimal_unit(half_range);
  range = half_range / unit * 2;
  if (scaling == Scaling::range || least == greatest) return;

  // About the median, which is within one deviation of the mean, so nothing cancels.
  double sum = 0;
  double squares = 0;
  for (Code code = least; code <= greatest; ++code) {
    const double coordinate = (number(code) / 2 - centre / 2) / unit * 2;
    sum += counts[code] * coordinate;
    squares += counts[code] * coordinate * coordinate;
  }
  const auto count = static_cast<double>(known);
  range = std::sqrt((squares - sum * sum / count) / (count - 1));
}

float Metric::Axis::place(Cell cell) const {
  if (cell.is_missing()) return missing_coordinate;
  if (nominal) return cell.value() < places.size() ? places[cell.value()] : unseen;
  if (cell.is_value() && cell.value() == Cell::unseen) return missing_coordinate;
  return coordinate_of(cell.is_number() ? cell.number() : cell.value(), centre, unit);
}

Metric::Metric(const Table& table, RowSpan rows, const DistanceOptions& options)
    : norm_(options.norm) {
  if (!table.row_weights().empty()) {
    throw OptionError("--row-weights",
                      "cannot be honoured by neighbours, centroids, editing, decomposition or "
                      "learnt attribute weights, which take every row once");
  }
  std::vector<Axis> axes(table.attribute_count());
  const auto survey = [&](std::size_t a) {
    axes[a] = {table.attribute(a), table.column(a), rows, options.scaling};
  };
  parallel_for(axes.size(), survey, rows.size() * axes.size() > 100'000);
  for (const Axis& axis : axes) ranges_.push_back(axis.range);
  axes_ = std::make_shared<const std::vector<Axis>>(std::move(axes));
  weights_ = relative_weights(options.weights, dimensions());
  make_terms();
}

Metric Metric::reweighted(std::span<const double> weights) const {
  Metric metric = *this;
  metric.weights_ = relative_weights(weights, dimensions());
  metric.make_terms();
  return metric;
}

Metric Metric::rescaled(std::span<const double> ranges) const {
  Metric metric = *this;
  metric.ranges_.assign(ranges.begin(), ranges.end());
  metric.make_terms();
  return metric;
}

void Metric::make_terms() {
  terms_.clear();
  total_weight_ = 0;
  // A constant would only dilute the mean of rows with gaps. It counts only if nothing else does.
  bool any_varies = false;
  for (std::size_t a = 0; a < dimensions(); ++a) any_varies |= weights_[a] > 0 && varies(a);
  for (const bool nominal : {false, true}) {
    for (std::uint32_t axis = 0; axis < dimensions(); ++axis) {
      const double weight = weights_[axis];
      if (is_nominal(axis) != nominal || weight == 0 || (any_varies && !varies(axis))) continue;
      const double factor = norm_ == Norm::euclidean ? std::sqrt(weight) : weight;
      const double scale = varies(axis) ? factor / range(axis) : 0;
      terms_.push_back({axis, nominal, static_cast<float>(weight), static_cast<float>(scale)});
      total_weight_ += terms_.back().weight;
    }
    if (!nominal) numeric_terms_ = terms_.size();
  }
}

Points Metric::embed(const Table& table, RowSpan rows) const {
  // Unless the rows have few of a column's codes, it is quicker to place them all, and once each.
  std::vector<std::vector<float>> by_code(dimensions());
  const auto place_codes = [&](std::size_t a) {
    const Column& column = table.column(a);
    const Code codes = column.levels() + missing_kinds;
    if (codes > 2 * rows.size()) return;
    const Axis& axis = (*axes_)[a];
    by_code[a].resize(codes);
    place_numbers(column.numbers(), axis.centre, axis.unit, by_code[a].data());
    for (Code code = column.numbers().size(); code < codes; ++code) {
      by_code[a][code] = axis.place(column.decode(code));
    }
  };
  parallel_for(dimensions(), place_codes, rows.size() * dimensions() > 100'000);

  Points points(rows.size(), dimensions());
  points.for_runs([&](std::size_t first, std::size_t end) {
    for (std::size_t a = 0; a < dimensions(); ++a) {
      const Column& column = table.column(a);
      const Axis& axis = (*axes_)[a];
      const std::span<const float> placed = by_code[a];
      column.with_codes([&](const auto* codes) {
        std::size_t i = first;
        if (!placed.empty() && !column.has_missing()) {
          for (; i + Points::block_size <= end; i += Points::block_size) {
            points.set_known(i, a, [&](std::size_t point) { return placed[codes[rows[point]]]; });
          }
        }
        for (; i < end; ++i) {
          const Code code = codes[rows[i]];
          points.set(i, a, placed.empty() ? axis.place(column.decode(code)) : placed[code]);
        }
      });
    }
  });
  return points;
}

Points Metric::embed(const Cases& cases) const {
  Points points(cases.size(), dimensions());
  points.for_runs([&](std::size_t first, std::size_t end) {
    for (std::size_t a = 0; a < dimensions(); ++a) {
      const Axis& axis = (*axes_)[a];
      for (std::size_t i = first; i < end; ++i) points.set(i, a, axis.place(cases.at(a, i)));
    }
  });
  return points;
}

float Metric::distance(const Points& from, std::size_t i, const Points& to, std::size_t j) const {
  std::array<float, Points::block_size> block;
  measure_blocks(*this, from, i, to, j / block.size(), 1, block.data());
  return block[j % block.size()];
}

void Metric::distances(const Points& from, std::size_t point, const Points& to,
                       std::span<float> out) const {
  const std::size_t run = 8 * cached_points(to);
  parallel_for_runs(to.size(), run, to.size() * terms_.size() > 150'000,
                    [&](std::size_t first, std::size_t end) {
                      measure_points(*this, from, point, to, first, end, out.data());
                    });
}

void Metric::distances(const Points& from, std::size_t first, std::size_t count, const Points& to,
                       std::span<float> out) const {
  const std::size_t run = cached_points(to);
  for (std::size_t start = 0; start < to.size(); start += run) {
    const std::size_t end = std::min(to.size(), start + run);
    for (std::size_t i = 0; i < count; ++i) {
      measure_points(*this, from, first + i, to, start, end, &out[i * to.size()]);
    }
  }
}

}  // namespace aq
