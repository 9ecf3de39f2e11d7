#include "aq/induce/reduct.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "aq/core/parallel.hpp"
#include "induce/exact/approximation.hpp"
#include "induce/exact/mixed_groups.hpp"
#include "induce/reduct/certain_cases.hpp"

namespace aq {
namespace {

RowList table_rows_of(const TrainingSet& cases, const RowSet& members) {
  RowList rows;
  members.for_each([&](Row position) { rows.push_back(cases.table_row(position)); });
  if (!std::ranges::is_sorted(rows)) std::ranges::stable_sort(rows);
  return rows;
}

/// For a table without LERS's missing values. It halves the attributes: those of one half split the
/// cases once, for all the tests in the other.
class GroupReducer {
 public:
  GroupReducer(const TrainingSet& cases, const Monitor& monitor)
      : cases_(cases), monitor_(monitor) {}

  /// Of `attributes`, those without which some of `groups` stay mixed. Going from the last to the
  /// first, the others are left out of later tests if `drops`.
  RowList needed(RowSpan attributes, const MixedGroups& groups, bool drops) const {
    if (groups.empty() || attributes.empty()) return {};
    if (attributes.size() == 1) return {attributes.front()};
    const RowSpan earlier = attributes.first(attributes.size() / 2);
    const RowSpan later = attributes.subspan(earlier.size());
    const RowList kept = needed(later, split(groups, earlier), drops);
    RowList all = needed(earlier, split(groups, drops ? RowSpan(kept) : later), drops);
    all.append_range(kept);
    return all;
  }

 private:
  MixedGroups split(MixedGroups groups, RowSpan attributes) const {
    RowList order(attributes.begin(), attributes.end());
    cases_.put_most_varied_first(order);
    for (const Row attribute : order) {
      monitor_.check_stop();
      groups.split(cases_.attribute(attribute).column());
    }
    return groups;
  }

  const TrainingSet& cases_;
  const Monitor& monitor_;
};

/// The quality holds as long as no certain row comes to look like a row of another class, or like
/// an uncertain one. So the uncertain rows count as one more class.
void reduce_by_groups(const TrainingSet& cases, Reduction& reduction, const Monitor& monitor) {
  std::vector<Code> labels(cases.size(), static_cast<Code>(cases.table().class_count()));
  for (const ConceptApproximation& one : reduction.concepts) {
    for (const Row row : one.lower) labels[row] = one.decision;
  }
  const MixedGroups groups(cases.table_rows(), labels);
  const RowList attributes = first_rows(cases.attribute_count());
  const auto find = [&](std::size_t drops) {
    (drops == 1 ? reduction.reduct : reduction.core)
        .assign_range(GroupReducer(cases, monitor).needed(attributes, groups, drops == 1));
  };
  parallel_for(2, find, cases.is_large());
}

/// For a table with LERS's missing values, where each set of attributes takes a test of its own.
class SetReducer {
 public:
  SetReducer(const TrainingSet& cases, std::size_t certain, const Monitor& monitor)
      : cases_(cases), certain_(certain), monitor_(monitor) {}

  bool can_spare(RowSpan attributes, RowSpan spared) const {
    RowList rest;
    std::ranges::set_difference(attributes, spared, std::back_inserter(rest));
    return count_certain_cases(cases_, std::move(rest), monitor_) >= certain_;
  }

  /// Removes `candidates` from `kept` at once if it can, and else by halves, the later first.
  void drop(RowList& kept, RowSpan candidates) const {
    if (can_spare(kept, candidates)) {
      std::erase_if(kept, [&](Row one) { return std::ranges::binary_search(candidates, one); });
    } else if (candidates.size() > 1) {
      drop(kept, candidates.subspan(candidates.size() / 2));
      drop(kept, candidates.first(candidates.size() / 2));
    }
  }

 private:
  const TrainingSet& cases_;
  std::size_t certain_;
  const Monitor& monitor_;
};

void reduce_by_sets(const TrainingSet& cases, Reduction& reduction, const Monitor& monitor) {
  const SetReducer reducer(cases, reduction.certain_rows, monitor);
  const RowList all = first_rows(cases.attribute_count());
  RowList kept = all;
  reducer.drop(kept, all);
  // A set that grows may take in a case with a wild cell. So dropping one attribute can raise the
  // quality, and free another.
  for (RowList before = all; cases.has_wild_cells() && kept != before;) {
    before = kept;
    for (const Row& attribute : std::views::reverse(before)) reducer.drop(kept, {&attribute, 1});
  }
  reduction.reduct.assign_range(kept);

  std::vector<std::uint8_t> is_spare(kept.size());
  const auto test = [&](std::size_t i) {
    is_spare[i] = reducer.can_spare(all, {&kept[i], 1}) ? 1 : 0;
  };
  parallel_for(kept.size(), test, cases.is_large());
  for (std::size_t i = 0; i < kept.size(); ++i) {
    if (is_spare[i] == 0) reduction.core.push_back(kept[i]);
  }
}

}  // namespace

Reduction find_reduct(const Table& table, const Monitor& monitor) {
  const RowList rows = table.all_rows();
  const TrainingSet cases(table, rows);
  monitor.progress("approximating", 0, 0);
  const Approximations lower(cases, Conflicts::certain, 1, monitor);
  const Approximations upper(cases, Conflicts::possible, 1, monitor);
  Reduction reduction;
  for (const auto& [index, run] : std::views::enumerate(cases.concepts())) {
    reduction.concepts.push_back({run.decision, run.size(), table_rows_of(cases, lower.goal(index)),
                                  table_rows_of(cases, upper.goal(index))});
    reduction.certain_rows += reduction.concepts.back().lower.size();
  }
  reduction.quality =
      static_cast<double>(reduction.certain_rows) / static_cast<double>(rows.size());
  monitor.progress("reducing", 0, 0);
  (lower.has_lers_cells() ? reduce_by_sets : reduce_by_groups)(cases, reduction, monitor);
  return reduction;
}

}  // namespace aq
