#include "aq/validate/plan.hpp"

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

void check(const Protocol& protocol, std::size_t rows) {
  if (rows < 2) throw DataError("validation needs at least 2 rows: one to train on, one to test");
  if (protocol.method == Method::kfold && (protocol.folds < 2 || protocol.folds > rows)) {
    throw OptionError("--folds", aq::format("must be from 2 to the table's {} rows, not {}", rows,
                                            protocol.folds));
  }
  if (protocol.method == Method::leave_one_out && protocol.repeats > 1) {
    throw OptionError(
        "--repeats",
        aq::format("needs --method kfold: leave-one-out has only one way to split {} rows", rows));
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
  Partition partition = protocol.method == Method::kfold
                            ? deal_folds(table, rows, protocol.folds, random, protocol.stratified)
                            : rows;
  for (Fold& fold : partition) ++fold;
  return partition;
}

}  // namespace

Plan draw_plan(const Table& table, const Protocol& protocol) {
  Plan plan{protocol, protocol.method == Method::automatic};
  if (plan.chosen_by_size) plan.protocol.method = method_for(table.row_count());
  check(plan.protocol, table.row_count());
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
