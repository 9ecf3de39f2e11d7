#include "induce/cases/value_groups.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "aq/core/order.hpp"

namespace aq {
namespace {

/// Generous, since a group only offers the star a selector.
constexpr double false_discovery_rate = 0.2;

struct Leaning {
  /// Of so many rows of the class, if the value said nothing about it.
  double chance;
  Code value;
  bool is_pure;
};

/// Chernoff's bound on the binomial tail, which is exact where all the rows are hits.
double chance_of(double hits, double rows, double prior) {
  const double misses = rows - hits;
  return std::exp(hits * std::log(prior * rows / hits) +
                  (misses > 0 ? misses * std::log((1 - prior) * rows / misses) : 0));
}

/// The values of which `run` has most of the rows, and more than its share. Leaves `hits` all 0.
std::vector<Leaning> leanings(const Column& column, RowSpan run, double prior,
                              std::span<const Row> counts, std::vector<Row>& hits) {
  std::vector<Code> seen;
  for (const Row row : run) {
    const Code code = column.code(row);
    if (code < counts.size() && counts[code] > 0 && hits[code]++ == 0) seen.push_back(code);
  }
  std::vector<Leaning> found;
  for (const Code value : seen) {
    const double own = std::exchange(hits[value], 0);
    if (own > counts[value] * std::max(prior, 0.5))
      found.push_back({chance_of(own, counts[value], prior), value, own == counts[value]});
  }
  return found;
}

/// Benjamini and Hochberg's procedure over `tests` values. Where it finds most of the values that
/// have no other class, the rest are taken too: they have too few rows to prove themselves, and an
/// exact cover would spend conditions on each.
std::vector<Code> discoveries(std::vector<Leaning> found, double tests) {
  sort_ascending(found, &Leaning::chance);
  std::size_t proven = found.size();
  while (proven > 0 && found[proven - 1].chance * tests > false_discovery_rate * proven) --proven;
  std::vector<Code> values;
  for (std::size_t i = 0; i < found.size(); ++i) {
    if (i < proven || found[i].is_pure) values.push_back(found[i].value);
  }
  if (values.size() > 2 * proven) values.resize(proven);
  std::ranges::sort(values);
  return values;
}

}  // namespace

std::vector<std::vector<Code>> telling_values(const Column& column, std::span<const Code> classes,
                                              RowSpan rows, std::span<const Row> counts,
                                              std::size_t most) {
  const double tests = std::ranges::count_if(counts, [](Row count) { return count > 0; });
  std::vector<Row> hits(counts.size());
  std::vector<std::pair<std::size_t, std::vector<Code>>> sized;
  for (auto first = rows.begin(); first != rows.end();) {
    const auto last = std::partition_point(
        first, rows.end(), [&](Row row) { return classes[row] == classes[*first]; });
    const double prior = static_cast<double>(last - first) / rows.size();
    std::vector<Code> values =
        discoveries(leanings(column, {first, last}, prior, counts, hits), tests);
    std::size_t size = 0;
    for (const Code value : values) size += counts[value];
    if (values.size() > 1) sized.emplace_back(size, std::move(values));
    first = last;
  }
  sort_descending(sized, [](const auto& group) { return group.first; });
  std::vector<std::vector<Code>> groups(std::min(sized.size(), most));
  for (std::size_t i = 0; i < groups.size(); ++i) groups[i] = std::move(sized[i].second);
  return groups;
}

}  // namespace aq
