#include "aq/rules/threshold.hpp"

#include <algorithm>
#include <ranges>

#include "aq/core/order.hpp"
#include "aq/core/parallel.hpp"
#include "aq/rules/probability.hpp"
#include "aq/table/splits.hpp"

namespace aq {
namespace {

constexpr std::size_t threshold_folds = 5;
/// So many scores fix a recall to within about 0.01, and further folds are not fitted.
constexpr std::size_t enough_scores = 2000;

struct PositiveScore {
  double probability = 0;
  double weight = 1;
};

std::vector<PositiveScore> weighed(const Table& table, RowSpan rows,
                                   const std::vector<double>& probabilities) {
  std::vector<PositiveScore> scores;
  for (const auto [row, probability] : std::views::zip(rows, probabilities)) {
    scores.push_back({probability, weight_of(table.row_weights(), row)});
  }
  return scores;
}

/// The highest score that this share of them reach.
double score_at(double share, std::vector<PositiveScore> scores) {
  if (scores.empty()) return 1;
  sort_descending(scores, &PositiveScore::probability);
  double wanted = 0;
  for (const PositiveScore& score : scores) wanted += share * score.weight;
  for (const auto& [probability, weight] : scores) {
    wanted -= weight;
    if (wanted <= 0) return probability;
  }
  return scores.back().probability;
}

}  // namespace

Code class_at_threshold(std::span<const double> probabilities, Code positive, double threshold,
                        std::span<const Code> order) {
  if (probabilities[positive] >= threshold) return positive;
  return std::ranges::max(order, {},
                          [&](Code code) { return code == positive ? -1 : probabilities[code]; });
}

double threshold_for_recall(const Table& table, RowSpan rows, Code positive, double recall,
                            const FoldScorer& score,
                            const std::function<std::vector<double>(RowSpan)>& score_fitted) {
  const auto positives_among = [&](RowSpan some) {
    RowList found;
    std::ranges::copy_if(some, std::back_inserter(found),
                         [&](Row row) { return table.class_of(row) == positive; });
    return found;
  };
  const RowList positives = positives_among(rows);
  if (positives.empty()) return 1;
  const std::size_t count = std::min(threshold_folds, rows.size());
  Random random(1);
  const std::vector<Fold> folds = deal_folds(table, rows, count, random);
  const std::size_t needed = (enough_scores * count + positives.size() - 1) / positives.size();
  std::vector<std::vector<PositiveScore>> by_fold(std::min(count, needed));
  parallel_for(by_fold.size(), [&](std::size_t fold) {
    const Split split = split_at(rows, folds, static_cast<Fold>(fold));
    const RowList test = positives_among(split.test);
    if (split.train.empty() || test.empty()) return;
    by_fold[fold] = weighed(table, test, score(split.train, test));
  });
  const auto scores = by_fold | std::views::join | std::ranges::to<std::vector>();
  // A new row is one more among them, and may be the lowest.
  const double share = recall * (1 + 1 / static_cast<double>(std::max(scores.size(), 1UZ)));
  double lowest = score_at(share, scores);
  if (score_fitted) {
    lowest = std::min(lowest, score_at(recall, weighed(table, positives, score_fitted(positives))));
  }
  // Below the score by more than another program's arithmetic could differ.
  return lowest > 1e-15 ? leading_digits(lowest * (1 - 1e-7), 4) : 0;
}

}  // namespace aq
