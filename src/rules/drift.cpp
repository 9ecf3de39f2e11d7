#include "aq/rules/drift.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "aq/core/dispatch.hpp"
#include "aq/core/format.hpp"
#include "aq/rules/binding.hpp"
#include "aq/table/level_counts.hpp"

namespace aq {
namespace {

constexpr std::size_t fewest_rows_compared = 20;
/// The share of the numbers that lies beyond each end of the usual range.
constexpr double usual_tail = 0.1;
/// Of the cells that should be ordinary, this share must not be, by this many standard errors.
constexpr double plain_share = 0.4;
constexpr double plain_errors = 4;

/// A share of some rows.
struct Observed {
  double share;
  double rows;

  Observed others() const { return {1 - share, rows}; }
};

bool is_beyond_chance(Observed higher, Observed lower) {
  const double pooled =
      (higher.share * higher.rows + lower.share * lower.rows) / (higher.rows + lower.rows);
  const double variance = pooled * (1 - pooled) * (1 / higher.rows + 1 / lower.rows);
  return higher.share - lower.share > plain_errors * std::sqrt(variance);
}

bool is_plainly_more(Observed batch, Observed usual) {
  return batch.share - usual.share > plain_share * (1 - usual.share) &&
         is_beyond_chance(batch, usual);
}

/// What was at least a tail of the rows has all but gone.
bool has_vanished(Observed batch, Observed usual) {
  return usual.share >= usual_tail && batch.share < usual.share / 10 &&
         is_beyond_chance(usual, batch);
}

std::optional<std::pair<double, double>> deciles(const std::vector<double>& numbers,
                                                 const std::vector<std::uint32_t>& counts,
                                                 std::size_t known) {
  if (known < fewest_rows_compared) return std::nullopt;
  const auto tail = static_cast<std::size_t>(usual_tail * static_cast<double>(known));
  std::size_t low = 0;
  for (std::size_t below = counts[low]; below <= tail; below += counts[low]) ++low;
  std::size_t high = counts.size() - 1;
  for (std::size_t above = counts[high]; above <= tail; above += counts[high]) --high;
  if (std::isinf(numbers[low]) || std::isinf(numbers[high])) return std::nullopt;
  return std::pair(numbers[low], numbers[high]);
}

double far_end(std::pair<double, double> range) {
  return std::max(std::abs(range.first), std::abs(range.second));
}

/// The cells that are missing, outside the range, and sizeable. What is no number compares false.
AQ_DISPATCHED std::array<std::size_t, 3> count_unusual(std::span<const Cell> cells, double low,
                                                       double high, double size) {
  std::size_t missing = 0;
  std::size_t outside = 0;
  std::size_t sizeable = 0;
  for (const Cell cell : cells) {
    const double x = cell.number();
    missing += static_cast<std::size_t>(cell.is_missing());
    outside += static_cast<std::size_t>(x < low) + static_cast<std::size_t>(x > high);
    sizeable += static_cast<std::size_t>(std::abs(x) >= size);
  }
  return {missing, outside, sizeable};
}

}  // namespace

std::vector<Usual> usual_values(const Schema& schema, const Table& table, RowSpan rows) {
  std::vector<Usual> all;
  if (rows.size() < fewest_rows_compared) return all;
  const std::vector<Code> columns = match_attributes(schema, table.schema());
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (columns[i] == Cell::unseen) continue;
    Usual& usual = all.emplace_back(schema.attributes[i].name);
    const Column& column = table.column(columns[i]);
    // New rows are rightly later than the training rows, so a date has no usual range.
    const bool has_range = table.attribute(columns[i]).type == Type::number;
    if (!has_range && !column.has_missing()) continue;
    const std::vector<std::uint32_t> counts = level_counts(column, rows);
    const std::size_t known = std::ranges::fold_left(counts, std::size_t{0}, std::plus{});
    const double missing = 1 - static_cast<double>(known) / static_cast<double>(rows.size());
    usual.missing = std::round(1000 * missing) / 1000;
    if (has_range) usual.range = deciles(column.numbers(), counts, known);
  }
  return all;
}

void DriftWatch::watch(std::span<const Usual> usual, std::size_t training_rows,
                       const Schema& coding) {
  Schema named;
  for (const Usual& one : usual) named.attributes.push_back({one.attribute});
  const std::vector<Code> attributes = match_attributes(named, coding);
  std::vector<bool> is_watched(coding.attributes.size());
  for (const Watched& column : columns_) is_watched[column.attribute] = true;
  for (std::size_t i = 0; i < usual.size(); ++i) {
    if (attributes[i] == Cell::unseen || is_watched[attributes[i]]) continue;
    columns_.push_back({usual[i], attributes[i], std::max(training_rows, fewest_rows_compared)});
  }
}

void DriftWatch::add(const Cases& cases) {
  rows_ += cases.size();
  for (Watched& column : columns_) {
    const auto range = column.usual.range.value_or(std::pair(0.0, 0.0));
    const auto [missing, outside, sizeable] = count_unusual(
        cases.column(column.attribute), range.first, range.second, far_end(range) / 10);
    column.missing += missing;
    column.outside += outside;
    column.sizeable += sizeable;
  }
}

std::optional<std::string> DriftWatch::difference(const Watched& column) const {
  const auto of = [](std::size_t part, std::size_t whole) {
    return Observed{static_cast<double>(part) / static_cast<double>(whole),
                    static_cast<double>(whole)};
  };
  const Observed missing = of(column.missing, rows_);
  const Observed usually{column.usual.missing, static_cast<double>(column.training_rows)};
  if (is_plainly_more(missing, usually) || has_vanished(missing, usually)) {
    return aq::format("{:.0f}% of its cells are missing, against {:.0f}% in training",
                      100 * missing.share, 100 * usually.share);
  }
  const std::size_t known = rows_ - column.missing;
  if (!column.usual.range || known < fewest_rows_compared) return std::nullopt;
  const double trained = std::max(usually.others().share * usually.rows, 1.0);
  const std::string range = aq::format("{} to {}", shortest_decimal(column.usual.range->first),
                                       shortest_decimal(column.usual.range->second));
  const Observed outside = of(column.outside, known);
  if (is_plainly_more(outside, {2 * usual_tail, trained})) {
    return aq::format("{:.0f}% of its numbers lie outside the usual {}", 100 * outside.share,
                      range);
  }
  if (has_vanished(of(column.sizeable, known), {usual_tail, trained})) {
    return "its numbers are far smaller than the usual " + range;
  }
  return std::nullopt;
}

std::vector<std::string> DriftWatch::warnings() const {
  std::vector<std::string> all;
  if (rows_ < fewest_rows_compared) return all;
  for (const Watched& column : columns_) {
    if (const std::optional<std::string> how = difference(column)) {
      all.push_back(
          aq::format("column {} is unlike the training rows: {}; check its source and "
                     "units before you trust these predictions",
                     cited(column.usual.attribute), *how));
    }
  }
  return all;
}

}  // namespace aq
