#include "aq/rules/coverage.hpp"

#include <algorithm>
#include <cmath>

#include "aq/core/error.hpp"
#include "aq/core/format.hpp"
#include "aq/rules/binding.hpp"

namespace aq {
namespace {

CoverageCounter count_rows(const RuleSet& rules, const Table& table, RowSpan rows) {
  CoverageCounter counter(rules, table.schema());
  const std::vector<Code> right = right_classes(rules.schema.decision, table.schema().decision);
  std::vector<Cell> classes;
  while (!rows.empty()) {
    const RowSpan batch = rows.first(std::min(rows.size(), RowBits::capacity));
    classes.clear();
    for (const Row row : batch) classes.push_back(Cell::of_value(right[table.class_of(row)]));
    counter.add(Cases(table, batch), classes);
    rows = rows.subspan(batch.size());
  }
  return counter;
}

}  // namespace

CoverageCounter::CoverageCounter(const RuleSet& rules, const Schema& coding)
    : matcher_(rules, coding),
      rest_(rest_class(rules.schema.decision).value_or(Cell::unseen)),
      coverages_(rules.rules.size()),
      class_sizes_(rules.schema.decision.values.size()) {
  for (const Rule& rule : rules.rules) decisions_.push_back(rule.decision);
}

void CoverageCounter::add(const Cases& cases, std::span<const Cell> classes) {
  Matcher::Block block(matcher_);
  std::array<Code, RowBits::capacity> truth{};
  for (std::size_t first = 0; first < cases.size(); first += RowBits::capacity) {
    RowBits decided;
    const std::size_t size = block.load(cases, first);
    for (std::size_t row = 0; row < size; ++row) {
      const Cell actual = classes[first + row];
      if (actual.is_missing()) continue;
      decided.insert(row);
      truth[row] = actual.value() == Cell::unseen ? rest_ : actual.value();
      if (truth[row] != Cell::unseen) ++class_sizes_[truth[row]];
    }
    for (std::size_t rule = 0; rule < coverages_.size(); ++rule) {
      Coverage coverage = coverages_[rule];
      (block.matching(rule) & decided).for_each([&](std::size_t row) {
        ++coverage.matched;
        coverage.right += static_cast<std::size_t>(truth[row] == decisions_[rule]);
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

void recount(RuleSet& rules, CaseReader& reader) {
  const std::optional<std::size_t> column = reader.decision_column();
  if (!column) {
    throw DataError(aq::format(
        "counting needs the decision, and the table has no column {}: name it with --decision",
        cited(rules.schema.decision.name)));
  }
  CoverageCounter counter(rules, rules.schema);
  while (reader.next()) counter.add(reader.cases(), reader.actual());
  counter.update(rules);
  if (rules.training_rows() == 0) {
    throw DataError(aq::format("no row's {} is a class of the rules: check --decision",
                               cited(reader.names()[*column])));
  }
}

std::pair<double, double> wilson_interval(double share, double trials) {
  constexpr double z = 1.959963984540054;
  const double centre = (trials * share + z * z / 2) / (trials + z * z);
  const double margin = z * std::sqrt(trials * share * (1 - share) + z * z / 4) / (trials + z * z);
  return {std::max(0.0, centre - margin), std::min(1.0, centre + margin)};
}

Reliability reliability(const Coverage& coverage, double class_share) {
  const auto matched = static_cast<double>(coverage.matched);
  const double precision = static_cast<double>(coverage.right) / matched;
  const auto [low, high] = wilson_interval(precision, matched);
  return {precision, low, high, precision == 0 ? 0 : precision / class_share};
}

std::vector<double> class_shares(const RuleSet& rules) {
  std::vector<double> shares(rules.class_sizes.begin(), rules.class_sizes.end());
  const double total = std::max(1.0, static_cast<double>(rules.training_rows()));
  for (double& share : shares) share /= total;
  return shares;
}

}  // namespace aq
