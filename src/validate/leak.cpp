#include "aq/validate/leak.hpp"

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "aq/classify/neighbours.hpp"
#include "aq/core/format.hpp"
#include "aq/core/random.hpp"

namespace aq {
namespace {

/// Shares of the majority baseline's errors: the most that a leak leaves, and the least that the
/// other attributes must leave for the table to count as noisy.
constexpr double left_by_leak = 0.15;
constexpr double left_by_noise = 0.25;
/// A strong attribute among good ones is no leak: the others must make this many times its errors.
constexpr double least_gap = 4;
/// With fewer errors to explain, one of many attributes may explain them by chance.
constexpr std::size_t least_baseline_errors = 20;

constexpr std::size_t most_rows_counted = 8000;
constexpr std::size_t most_rows_searched = 2000;
constexpr std::size_t most_bins = 256;

/// One row at random from each of `most` equal stretches of `rows`.
RowList spread_sample(const RowList& rows, std::size_t most) {
  if (rows.size() <= most) return rows;
  Random random(1);
  RowList sample(most);
  for (std::size_t i = 0; i < most; ++i) {
    sample[i] = rows[i * rows.size() / most + random.below(rows.size() / most)];
  }
  return sample;
}

/// The rows that leave-one-out gets right when each takes the commonest class of its bin.
std::size_t right_by_bins(std::span<const std::uint32_t> counts, std::size_t classes) {
  std::size_t right = 0;
  for (std::size_t start = 0; start < counts.size(); start += classes) {
    std::uint32_t first = 0;
    std::uint32_t second = 0;
    for (const std::uint32_t count : counts.subspan(start, classes)) {
      second = std::clamp(count, second, first);
      first = std::max(first, count);
    }
    if (first > second + 1) right += first;
  }
  return right;
}

/// The errors of one attribute alone. Ordered values are tried in ever wider bins.
std::size_t errors_alone(const Table& table, RowSpan rows, std::size_t attribute) {
  const Column& column = table.column(attribute);
  const bool ordered = table.attribute(attribute).type != Type::nominal;
  const std::size_t classes = table.class_count();
  const std::size_t levels = column.levels();
  if (!ordered && levels > rows.size()) return rows.size();
  std::size_t bins = ordered ? std::min(levels, most_bins) : levels;
  // The first bin is for missing cells.
  std::vector<std::uint32_t> counts((bins + 1) * classes);
  column.with_codes([&](const auto* codes) {
    const std::uint64_t step = (std::uint64_t{bins} << 32U) / std::max<std::size_t>(levels, 1);
    for (const Row row : rows) {
      const std::size_t bin = codes[row] < levels ? 1 + (codes[row] * step >> 32U) : 0;
      ++counts[bin * classes + table.class_of(row)];
    }
  });
  std::size_t right = right_by_bins(counts, classes);
  for (; ordered && bins > 2; bins = (bins + 1) / 2) {
    std::vector<std::uint32_t> wider(((bins + 1) / 2 + 1) * classes);
    for (std::size_t bin = 0; bin <= bins; ++bin) {
      for (Code code = 0; code < classes; ++code) {
        wider[(bin + 1) / 2 * classes + code] += counts[bin * classes + code];
      }
    }
    counts = std::move(wider);
    right = std::max(right, right_by_bins(counts, classes));
  }
  return rows.size() - right;
}

/// By 1-NN, which finds what only several attributes together decide.
double error_rate_without(const Table& table, RowSpan rows, std::size_t attribute) {
  Schema schema = table.schema();
  schema.attributes.erase(schema.attributes.begin() + static_cast<std::ptrdiff_t>(attribute));
  std::vector<Column> columns;
  for (std::size_t other = 0; other < table.attribute_count(); ++other) {
    if (other != attribute) columns.push_back(table.column(other));
  }
  const Table rest(std::move(schema), std::move(columns), {std::from_range, table.classes()});
  const std::vector<Prediction> predictions = knn_leave_one_out(rest, rows);
  double errors = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (predictions[i].decision != table.class_of(rows[i])) ++errors;
  }
  return errors / static_cast<double>(rows.size());
}

}  // namespace

std::optional<PossibleLeak> find_possible_leak(const Table& table) {
  const RowList rows = spread_sample(table.all_rows(), most_rows_counted);
  const std::size_t baseline_errors = rows.size() - std::ranges::max(table.class_sizes(rows));
  if (table.attribute_count() < 2 || table.class_count() > most_bins ||
      baseline_errors < least_baseline_errors) {
    return std::nullopt;
  }
  const auto share = [&](std::size_t errors) {
    return static_cast<double>(errors) / static_cast<double>(rows.size());
  };
  const double baseline = share(baseline_errors);
  PossibleLeak leak{.error_rate = baseline, .error_rate_without = baseline};
  for (std::size_t attribute = 0; attribute < table.attribute_count(); ++attribute) {
    const double alone = share(errors_alone(table, rows, attribute));
    leak.error_rate_without = std::clamp(alone, leak.error_rate, leak.error_rate_without);
    if (alone < leak.error_rate) leak = {attribute, alone, leak.error_rate_without};
  }
  const auto is_noisy = [&] {
    return leak.error_rate_without >=
           std::max(left_by_noise * baseline, least_gap * leak.error_rate);
  };
  if (leak.error_rate > left_by_leak * baseline || !is_noisy()) return std::nullopt;
  leak.error_rate_without =
      std::min(leak.error_rate_without,
               error_rate_without(table, spread_sample(rows, most_rows_searched), leak.attribute));
  return is_noisy() ? std::optional(leak) : std::nullopt;
}

void note_possible_leak(const Table& table, const Monitor& monitor) {
  const auto leak = monitor.on_note ? find_possible_leak(table) : std::nullopt;
  if (!leak) return;
  monitor.note(aq::format(
      "{} is a possible leak: alone it decides {:.1f}% of the rows, and the other attributes about "
      "{:.0f}%. If it is not known before the outcome, leave it out with --ignore",
      cited(table.attribute(leak->attribute).name), 100 * (1 - leak->error_rate),
      100 * (1 - leak->error_rate_without)));
}

}  // namespace aq
