#include "aq/rules/coverage.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "aq/rules/binding.hpp"

namespace aq {
namespace {

CoverageCounter count_rows(const RuleSet& rules, const Table& table, RowSpan rows) {
  CoverageCounter counter(rules, table.schema());
  const std::vector<Code> right = right_classes(rules.schema.decision, table.schema().decision);
  std::vector<Code> classes;
  while (!rows.empty()) {
    const RowSpan batch = rows.first(std::min(rows.size(), RowBits::capacity));
    classes.clear();
    for (const Row row : batch) classes.push_back(right[table.class_of(row)]);
    counter.add(Cases(table, batch), classes);
    rows = rows.subspan(batch.size());
  }
  return counter;
}

}  // namespace

CoverageCounter::CoverageCounter(const RuleSet& rules, const Schema& coding)
    : matcher_(rules, coding),
      coverages_(rules.rules.size()),
      class_sizes_(rules.schema.decision.values.size()) {
  for (const Rule& rule : rules.rules) decisions_.push_back(rule.decision);
}

void CoverageCounter::add(const Cases& cases, std::span<const Code> classes) {
  for (const Code actual : classes) {
    if (actual < class_sizes_.size()) ++class_sizes_[actual];
  }
  Matcher::Block block(matcher_);
  for (std::size_t first = 0; first < cases.size(); first += RowBits::capacity) {
    block.load(cases, first);
    for (std::size_t rule = 0; rule < coverages_.size(); ++rule) {
      Coverage coverage = coverages_[rule];
      block.matching(rule).for_each([&](std::size_t row) {
        ++coverage.matched;
        coverage.right += static_cast<std::size_t>(classes[first + row] == decisions_[rule]);
      });
      coverages_[rule] = coverage;
    }
  }
}

void CoverageCounter::update(RuleSet& rules) const {
  rules.class_sizes = class_sizes_;
  for (std::size_t i = 0; i < coverages_.size(); ++i) rules.rules[i].coverage = coverages_[i];
}

std::vector<Coverage> count_coverage(const RuleSet& rules, const Table& table, RowSpan rows) {
  return count_rows(rules, table, rows).coverages();
}

void recount(RuleSet& rules, const Table& table, RowSpan rows) {
  count_rows(rules, table, rows).update(rules);
}

Reliability reliability(const Coverage& coverage, double class_share) {
  constexpr double z = 1.959963984540054;
  const auto n = static_cast<double>(coverage.matched);
  const double p = static_cast<double>(coverage.right) / n;
  const double centre = (n * p + z * z / 2) / (n + z * z);
  const double margin = z * std::sqrt(n * p * (1 - p) + z * z / 4) / (n + z * z);
  return {p, std::max(0.0, centre - margin), std::min(1.0, centre + margin),
          p == 0 ? 0 : p / class_share};
}

std::vector<double> class_shares(const RuleSet& rules) {
  std::vector<double> shares(rules.class_sizes.begin(), rules.class_sizes.end());
  const double total = std::max(1.0, std::accumulate(shares.begin(), shares.end(), 0.0));
  for (double& share : shares) share /= total;
  return shares;
}

}  // namespace aq
