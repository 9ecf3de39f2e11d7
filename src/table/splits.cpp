#include "aq/table/splits.hpp"

#include <algorithm>
#include <cmath>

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

}  // namespace

std::vector<Fold> deal_folds(const Table& table, RowSpan rows, std::size_t count, Random& random,
                             bool stratified) {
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
  const std::size_t tested =
      std::clamp<std::size_t>(std::llround(test_share * static_cast<double>(count)), 1, count - 1);
  const RowList positions = shuffled_positions(table, rows, random, stratified);
  std::vector<Fold> folds(count, 1);
  for (std::size_t i = 0; i < tested; ++i) folds[positions[(2 * i + 1) * count / (2 * tested)]] = 0;
  return split_at(rows, folds, 0);
}

}  // namespace aq
