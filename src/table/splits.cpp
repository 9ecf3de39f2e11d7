#include "aq/table/splits.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <tuple>

#include "aq/core/order.hpp"

namespace aq {
namespace {

/// The positions in `rows`, shuffled. When stratified, each class's positions stand together, so
/// that taking them at even steps takes evenly from every class.
RowList shuffled_positions(const Table& table, RowSpan rows, Random& random, bool stratified) {
  RowList shuffled = first_rows(rows.size());
  random.shuffle(shuffled);
  if (!stratified) return shuffled;

  const std::vector<std::size_t> sizes = table.class_sizes(rows);
  const std::size_t unplaced = rows.size();
  std::vector<std::size_t> next(sizes.size(), unplaced);
  std::size_t reserved = 0;
  RowList grouped(rows.size());
  for (const Row position : shuffled) {
    const Code decision = table.class_of(rows[position]);
    if (next[decision] == unplaced) {
      next[decision] = reserved;
      reserved += sizes[decision];
    }
    grouped[next[decision]++] = position;
  }
  return grouped;
}

/// The positions in `rows` of each group's rows, by first appearance; empty if there are no groups.
std::vector<RowList> positions_by_group(const Table& table, RowSpan rows) {
  std::vector<RowList> members;
  if (table.groups().empty()) return members;
  std::vector<Row> numbers(table.row_count());
  for (Row position = 0; position < rows.size(); ++position) {
    Row& number = numbers[table.groups()[rows[position]]];
    if (number == 0) {
      members.emplace_back();
      number = members.size();
    }
    members[number - 1].push_back(position);
  }
  return members;
}

/// Gives each group, large ones first, to the part in which its classes are furthest behind the
/// part's share. No part stays empty.
std::vector<Fold> deal_groups(const Table& table, RowSpan rows, std::vector<RowList> groups,
                              std::span<const double> shares, Random& random, bool stratified) {
  random.shuffle(groups);
  // Sizes within a factor of two count as equal, or groups of all sizes would never be shuffled.
  sort_descending(groups, [](const RowList& group) { return std::bit_width(group.size()); });
  const std::vector<std::size_t> totals =
      stratified ? table.class_sizes(rows) : std::vector{rows.size()};
  const auto stratum = [&](Row position) {
    return stratified ? table.class_of(rows[position]) : 0;
  };
  std::vector<std::vector<double>> filled(shares.size(), std::vector<double>(totals.size()));
  std::vector<double> sizes(shares.size());
  std::size_t empty = shares.size();
  std::size_t left = groups.size();
  const RowList parts = first_rows(shares.size());
  std::vector<Fold> folds(rows.size());
  for (const RowList& group : groups) {
    const auto crowding = [&](Fold part) {
      double sum = 0;
      for (const Row position : group) {
        const Code code = stratum(position);
        const double half_way = filled[part][code] + static_cast<double>(group.size()) / 2;
        sum += half_way / static_cast<double>(totals[code]);
      }
      return std::tuple(left == empty && sizes[part] > 0, sum / shares[part],
                        sizes[part] / shares[part]);
    };
    const Fold chosen = std::ranges::min(parts, {}, crowding);
    if (sizes[chosen] == 0) --empty;
    --left;
    for (const Row position : group) {
      folds[position] = chosen;
      ++filled[chosen][stratum(position)];
      ++sizes[chosen];
    }
  }
  return folds;
}

}  // namespace

std::vector<Fold> deal_folds(const Table& table, RowSpan rows, std::size_t count, Random& random,
                             bool stratified) {
  if (auto groups = positions_by_group(table, rows); groups.size() >= count) {
    return deal_groups(table, rows, std::move(groups), std::vector<double>(count, 1), random,
                       stratified);
  }
  std::vector<Fold> folds(rows.size());
  Fold fold = 0;
  for (const Row position : shuffled_positions(table, rows, random, stratified)) {
    folds[position] = fold;
    if (++fold == count) fold = 0;
  }
  return folds;
}

Split split_at(RowSpan rows, std::span<const Fold> folds, Fold fold) {
  const auto tested = static_cast<std::size_t>(std::ranges::count(folds, fold));
  Split split;
  split.train.reserve(rows.size() - tested);
  split.test.reserve(tested);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    (folds[i] == fold ? split.test : split.train).push_back(rows[i]);
  }
  return split;
}

Split hold_out(const Table& table, RowSpan rows, double test_share, Random& random,
               bool stratified) {
  const std::size_t count = rows.size();
  if (count < 2) return {{rows.begin(), rows.end()}, {}};
  if (auto groups = positions_by_group(table, rows); groups.size() >= 2) {
    const std::vector shares = {test_share, 1 - test_share};
    return split_at(rows, deal_groups(table, rows, std::move(groups), shares, random, stratified),
                    0);
  }
  const std::size_t tested =
      std::clamp<std::size_t>(std::llround(test_share * static_cast<double>(count)), 1, count - 1);
  const RowList positions = shuffled_positions(table, rows, random, stratified);
  std::vector<Fold> folds(count, 1);
  for (std::size_t i = 0; i < tested; ++i) folds[positions[(2 * i + 1) * count / (2 * tested)]] = 0;
  return split_at(rows, folds, 0);
}

}  // namespace aq
