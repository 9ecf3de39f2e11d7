#include "prepare/inner_folds.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "aq/core/order.hpp"
#include "aq/core/parallel.hpp"
#include "cluster/labels.hpp"

namespace aq {
namespace {

std::size_t most_tested(const Table& table) {
  constexpr std::size_t cells = 2'000'000;
  return std::clamp<std::size_t>(cells / (table.attribute_count() + 1), 2'000, 10'000);
}

}  // namespace

void InnerFolds::Fit::add(const Fit& other) {
  for (std::size_t fold = 0; fold < count; ++fold) by_fold[fold].add(other.by_fold[fold]);
}

InnerFolds::InnerFolds(const Table& table, RowSpan rows, std::uint64_t seed)
    : table_(table), domains_(table, rows), fold_of_(table.row_count()) {
  // More folds than are used leave a sample, stratified like the rest.
  const std::size_t dealt = std::max(count, count * rows.size() / most_tested(table));
  Random random(seed);
  const std::vector<Fold> folds = deal_folds(table, rows, dealt, random);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    fold_of_[rows[i]] = std::min<Fold>(folds[i], count);
    if (folds[i] < count) tested_.push_back(rows[i]);
  }
  sort_ascending(tested_, [this](Row row) { return fold_of_[row]; });
  actual_ = classes_of(table, tested_);
}

InnerFolds::Test InnerFolds::test_of(RowSpan places) const {
  std::array<RowList, count> rows;
  for (const Row place : places) rows[fold_of_[tested_[place]]].push_back(tested_[place]);
  Test test(count);
  const auto decode = [&](std::size_t fold) { test[fold] = Cases(table_, rows[fold]); };
  parallel_for(count, decode, places.size() * table_.attribute_count() > 10'000);
  return test;
}

InnerFolds::Fit InnerFolds::fit(RowSpan rows) const {
  std::array<RowList, count + 1> parts;
  for (const Row row : rows) parts[fold_of_[row]].push_back(row);
  Fit fit{std::vector(count, SufficientStatistics(domains_, table_, parts[count]))};
  for (std::size_t part = 0; part < count; ++part) {
    const SufficientStatistics statistics(domains_, table_, parts[part]);
    for (std::size_t fold = 0; fold < count; ++fold) {
      if (fold != part) fit.by_fold[fold].add(statistics);
    }
  }
  return fit;
}

Scores InnerFolds::best_score(std::span<const Fit> fits, const Test& test) const {
  std::array<std::size_t, count + 1> starts{};
  for (std::size_t fold = 0; fold < count; ++fold)
    starts[fold + 1] = starts[fold] + test[fold].size();
  Scores scores(starts.back(), -std::numeric_limits<float>::infinity());
  const auto score_fold = [&](std::size_t fold) {
    std::vector<double> exact(test[fold].size());
    float* const best = scores.data() + starts[fold];
    for (const Fit& fit : fits) {
      if (fit.by_fold[fold].rows == 0) continue;
      Density(domains_, fit.by_fold[fold]).score(test[fold], exact);
      for (std::size_t i = 0; i < exact.size(); ++i) {
        best[i] = std::max(best[i], static_cast<float>(exact[i]));
      }
    }
  };
  parallel_for(count, score_fold, fits.size() * scores.size() * table_.attribute_count() > 100'000);
  return scores;
}

}  // namespace aq
