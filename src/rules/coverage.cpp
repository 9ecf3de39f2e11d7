#include "aq/rules/coverage.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "aq/core/error.hpp"
#include "aq/core/format.hpp"
#include "aq/table/text.hpp"

namespace aq {
namespace {

CoverageCounter count_rows(const RuleSet& rules, const Table& table, RowSpan rows) {
  CoverageCounter counter(rules, table.schema());
  std::vector<Cell> classes;
  while (!rows.empty()) {
    const RowSpan batch = rows.first(std::min(rows.size(), RowBits::capacity));
    classes.clear();
    for (const Row row : batch) classes.push_back(Cell::of_value(table.class_of(row)));
    counter.add(Cases(table, batch), classes);
    rows = rows.subspan(batch.size());
  }
  return counter;
}

/// The values of one column that the rules do not list, in the order of the counted rows.
class UnlistedValues {
 public:
  void note(const CaseReader& reader, std::size_t column, std::span<const Cell> cells) {
    for (std::size_t row = 0; row < cells.size(); ++row) {
      if (cells[row] != Cell::of_value(Cell::unseen) || reader.actual()[row].is_missing()) continue;
      const std::string_view text = reader.text(row, column);
      const auto [entry, is_new] = places_.try_emplace(value_key(text), names.size());
      if (is_new) {
        names.emplace_back(text);
        rows.push_back(0);
      }
      ++rows[entry->second];
    }
  }

  std::vector<std::string> names;
  std::vector<std::size_t> rows;

 private:
  std::unordered_map<std::string, std::size_t> places_;
};

}  // namespace

CoverageCounter::CoverageCounter(const RuleSet& rules, const Schema& coding)
    : matcher_(rules, coding),
      key_(rules, coding.decision),
      coverages_(rules.rules.size()),
      decided_(rules.voting.scheme == Scheme::first ? rules.rules.size() : 0),
      class_sizes_(rules.schema.decision.values.size()) {
  for (const Rule& rule : rules.rules) decisions_.push_back(rule.decision);
}

void CoverageCounter::add(const Cases& cases, std::span<const Cell> classes) {
  Matcher::Block block(matcher_);
  std::array<Code, RowBits::capacity> truth{};
  for (std::size_t first = 0; first < cases.size(); first += RowBits::capacity) {
    RowBits labelled;
    const std::size_t size = block.load(cases, first);
    for (std::size_t row = 0; row < size; ++row) {
      const Cell actual = classes[first + row];
      if (actual.is_missing()) continue;
      labelled.insert(row);
      truth[row] = key_(actual.value());
      if (truth[row] != Cell::unseen) ++class_sizes_[truth[row]];
    }
    RowBits taken;
    for (std::size_t rule = 0; rule < coverages_.size(); ++rule) {
      const auto counting = [&](const RowBits& rows, Coverage coverage) {
        rows.for_each([&](std::size_t row) {
          ++coverage.matched;
          coverage.right += static_cast<std::size_t>(truth[row] == decisions_[rule]);
        });
        return coverage;
      };
      const RowBits rows = block.matching(rule) & labelled;
      coverages_[rule] = counting(rows, coverages_[rule]);
      if (decided_.empty()) continue;
      decided_[rule] = counting(rows - taken, decided_[rule]);
      taken = taken | rows;
    }
  }
}

void CoverageCounter::update(RuleSet& rules) const {
  // Classes of other sizes show a table that the rules were not made to fit.
  if (rules.training_rows() > 0 && rules.class_sizes != class_sizes_) rules.exact_cover = false;
  rules.class_sizes = class_sizes_;
  for (std::size_t i = 0; i < coverages_.size(); ++i) rules.rules[i].coverage = coverages_[i];
  for (std::size_t i = 0; i < decided_.size(); ++i) rules.rules[i].decided = decided_[i];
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
  std::vector<UnlistedValues> values(rules.schema.attributes.size());
  UnlistedValues classes;
  while (reader.next()) {
    counter.add(reader.cases(), reader.actual());
    if (rules.schema.lists_all_values) continue;
    if (!rules.target) classes.note(reader, *column, reader.actual());
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (const auto own = reader.column_of(i))
        values[i].note(reader, *own, reader.cases().column(i));
    }
  }
  counter.update(rules);
  if (rules.training_rows() == 0) {
    throw DataError(aq::format("no row's {} is a class of the rules: check --decision",
                               cited(reader.names()[*column])));
  }
  for (std::size_t i = 0; i < values.size(); ++i) {
    rules.schema.attributes[i].values.append_range(values[i].names);
  }
  rules.schema.decision.values.append_range(classes.names);
  rules.class_sizes.append_range(classes.rows);
  const auto extend = [&](std::vector<double>& by_class, double usual) {
    if (!by_class.empty()) by_class.resize(rules.class_sizes.size(), usual);
  };
  extend(rules.costs, 1);
  extend(rules.bases, 0);
  extend(rules.calibration.unmatched, 0);
  rules.schema.lists_all_values = true;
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
