#include "aq/validate/plan.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>
#include <utility>

#include "aq/core/error.hpp"
#include "aq/core/format.hpp"

namespace aq {
namespace {

constexpr std::size_t least_rows_for_kfold = 100;
constexpr std::size_t least_rows_for_holdout = 1000;
/// Keeps the shuffles apart from the learners' draws under the same seed.
constexpr std::uint64_t first_stream = std::uint64_t{1} << 48U;

Method method_for(std::size_t rows) {
  if (rows < least_rows_for_kfold) return Method::leave_one_out;
  return rows < least_rows_for_holdout ? Method::kfold : Method::holdout;
}

/// Whoever validates by time asks about later rows, known IDs among them, unless they name a group.
bool keeps_groups(const Table& table) {
  return !table.groups().empty() && (table.times().empty() || !table.design().are_groups_inferred);
}

std::size_t group_count(const Table& table) { return std::ranges::max(table.groups()) + 1; }

/// `units` are what a fold takes whole: rows, or the groups that `noun` names.
void check(const Protocol& protocol, std::size_t units, const std::string& noun) {
  if (units < 2) {
    throw DataError(
        aq::format("validation needs at least 2 {}: one to train on, one to test", noun));
  }
  if (protocol.method == Method::kfold && (protocol.folds < 2 || protocol.folds > units)) {
    throw OptionError("--folds", aq::format("must be from 2 to the table's {} {}, not {}", units,
                                            noun, protocol.folds));
  }
  if (protocol.method == Method::leave_one_out && protocol.repeats > 1) {
    throw OptionError(
        "--repeats",
        aq::format("needs --method kfold: leave-one-out has only one way to split {} {}", units,
                   noun));
  }
}

Partition draw_partition(const Table& table, const Protocol& protocol, std::size_t repeat) {
  const RowList rows = table.all_rows();
  Random random(protocol.seed, first_stream + repeat);
  if (protocol.method == Method::holdout) {
    Partition partition(rows.size(), never_tested);
    const Split split = hold_out(table, rows, protocol.test_share, random, protocol.stratified);
    for (const Row row : split.test) partition[row] = 1;
    return partition;
  }
  Partition partition =
      protocol.method == Method::kfold
          ? deal_folds(table, rows, protocol.folds, random, protocol.stratified)
          : Partition(std::from_range, table.groups().empty() ? RowSpan(rows) : table.groups());
  for (Fold& fold : partition) ++fold;
  return partition;
}

/// Each row's time or, where groups stay together, its group's first.
std::vector<double> starting_times(const Table& table) {
  std::vector<double> times(std::from_range, table.times());
  if (!keeps_groups(table)) return times;
  std::vector<double> firsts(group_count(table), std::numeric_limits<double>::infinity());
  for (Row row = 0; row < times.size(); ++row) {
    firsts[table.groups()[row]] = std::min(firsts[table.groups()[row]], times[row]);
  }
  for (Row row = 0; row < times.size(); ++row) times[row] = firsts[table.groups()[row]];
  return times;
}

/// Cuts the rows into periods of about equal size, never between equal times. All but the first are
/// tested.
void plan_by_time(const Table& table, Plan& plan) {
  Protocol& protocol = plan.protocol;
  if (protocol.repeats > 1 || (protocol.method == Method::leave_one_out && !plan.chosen_by_size)) {
    throw OptionError("--time", "splits the rows in one way only, by --folds or --holdout");
  }
  const std::vector<double> times = starting_times(table);
  std::vector<double> sorted = times;
  std::ranges::sort(sorted);
  std::vector<double> distinct;
  std::ranges::unique_copy(sorted, std::back_inserter(distinct));
  const std::string subject =
      plan.is_grouped ? aq::format("the groups of {} start at", cited(table.design().group_name))
                      : aq::format("{} has", cited(table.design().time_name));
  if (distinct.size() < 2) {
    throw DataError(
        aq::format("{} only one time, so there are no earlier rows to train on", subject));
  }
  const bool is_holdout = protocol.method == Method::holdout;
  if (!is_holdout) protocol.method = Method::kfold;
  if (plan.chosen_by_size) protocol.folds = std::min(protocol.folds, distinct.size() - 1);
  const std::size_t folds = is_holdout ? 1 : protocol.folds;
  if (folds == 0 || folds >= distinct.size()) {
    throw OptionError("--folds", aq::format("must be under {}, not {}: {} only {} times",
                                            distinct.size(), folds, subject, distinct.size()));
  }

  std::vector<double> starts;
  std::size_t place = 0;
  for (std::size_t fold = 1; fold <= folds; ++fold) {
    const double share = is_holdout ? 1 - protocol.test_share
                                    : static_cast<double>(fold) / static_cast<double>(folds + 1);
    const auto earlier =
        static_cast<std::size_t>(std::lround(share * static_cast<double>(times.size())));
    const std::size_t wanted =
        std::ranges::lower_bound(distinct, sorted[std::min(earlier, times.size() - 1)]) -
        distinct.begin();
    place = std::clamp(wanted, place + 1, distinct.size() - 1 - (folds - fold));
    starts.push_back(distinct[place]);
  }
  protocol.stratified = false;
  Partition& partition = plan.partitions.emplace_back();
  for (const double time : times) {
    const Fold fold = std::ranges::upper_bound(starts, time) - starts.begin();
    partition.push_back(fold == 0 ? never_tested : fold);
  }
}

/// A row that is not in the fold of its group's first row.
std::optional<Row> parted_row(const Table& table, const Partition& partition) {
  std::vector<std::optional<Fold>> folds(group_count(table));
  for (Row row = 0; row < partition.size(); ++row) {
    std::optional<Fold>& fold = folds[table.groups()[row]];
    if (fold && *fold != partition[row]) return row;
    fold = partition[row];
  }
  return std::nullopt;
}

}  // namespace

Plan draw_plan(const Table& table, const Protocol& protocol) {
  Plan plan{.protocol = protocol,
            .chosen_by_size = protocol.method == Method::automatic,
            .is_grouped = keeps_groups(table)};
  if (plan.chosen_by_size) plan.protocol.method = method_for(table.row_count());
  if (!table.times().empty()) {
    plan_by_time(table, plan);
    return plan;
  }
  if (plan.is_grouped) {
    const std::size_t groups = group_count(table);
    // A holdout would test only a few of them.
    if (plan.chosen_by_size && groups < least_rows_for_kfold &&
        plan.protocol.method == Method::holdout) {
      plan.protocol.method = Method::kfold;
    }
    if (plan.chosen_by_size) plan.protocol.folds = std::min(protocol.folds, groups);
    check(plan.protocol, groups, "groups of " + cited(table.design().group_name));
  } else {
    check(plan.protocol, table.row_count(), "rows");
  }
  for (std::size_t repeat = 0; repeat < protocol.repeats; ++repeat) {
    plan.partitions.push_back(draw_partition(table, plan.protocol, repeat));
  }
  return plan;
}

Plan given_plan(std::vector<Partition> partitions) {
  Plan plan;
  plan.protocol.method = Method::given;
  plan.protocol.repeats = partitions.size();
  plan.partitions = std::move(partitions);
  return plan;
}

void check_groups(const Table& table, const Plan& plan, const Monitor& monitor) {
  if (!keeps_groups(table)) return;
  const Design& design = table.design();
  if (plan.is_grouped) {
    if (!design.are_groups_inferred) return;
    return monitor.note(aq::format(
        "rows with the same {} are kept together in one fold, so the figures are for new ones",
        cited(design.group_name)));
  }
  for (const Partition& partition : plan.partitions) {
    const std::optional<Row> row = parted_row(table, partition);
    if (!row) continue;
    const std::string fault =
        aq::format("the given folds part row {} from an earlier row with the same {}",
                   table.row_number(*row), cited(design.group_name));
    if (!design.are_groups_inferred) throw DataError(fault + ": mend them, or leave out --group");
    return monitor.warn(fault + ", so the figures may be better than on new ones");
  }
}

Split fold_split(const Table& table, const Partition& partition, Fold fold) {
  Split split = split_at(table.all_rows(), partition, fold);
  if (table.times().empty()) return split;
  const auto time_of = [times = table.times()](Row row) { return times[row]; };
  const double start = time_of(std::ranges::min(split.test, {}, time_of));
  std::erase_if(split.train, [&](Row row) { return time_of(row) >= start; });
  if (split.train.empty()) {
    throw DataError(aq::format(
        "no row is earlier in {} than fold {}: give its rows -1, so that they are only trained on",
        cited(table.design().time_name), fold));
  }
  return split;
}

std::vector<Fold> tested_folds(const Partition& partition) {
  std::set<Fold> folds(partition.begin(), partition.end());
  folds.erase(never_tested);
  return {folds.begin(), folds.end()};
}

std::string split_id(const Table& table, const Partition& partition) {
  // A class stands for its first row, so that neither its name nor its code matters.
  std::vector<std::uint64_t> first_row(table.class_count());
  std::uint64_t digest = partition.size();
  for (Row row = 0; row < partition.size(); ++row) {
    std::uint64_t& first = first_row[table.class_of(row)];
    if (first == 0) first = row + 1;
    digest = Random(first << 32U | partition[row], digest).next();
  }
  // The letter keeps spreadsheets from reading it as a number.
  return aq::format("s{:012x}", digest >> 16U);
}

}  // namespace aq
