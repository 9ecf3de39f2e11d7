#include "aq/validate/fold_result.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <tuple>
#include <vector>

#include "aq/validate/scorecard.hpp"
#include "validate/moments.hpp"

namespace aq {
namespace {

template <class Measure>
double total(std::span<const FoldResult> folds, Measure measure) {
  double sum = 0;
  for (const FoldResult& fold : folds) sum += static_cast<double>(std::invoke(measure, fold));
  return sum;
}

std::span<const FoldResult> first_repeat(std::span<const FoldResult> folds) {
  const auto is_of_another = [&first = folds.front()](const FoldResult& fold) {
    return fold.repeat != first.repeat || fold.split != first.split;
  };
  return {folds.begin(), std::ranges::find_if(folds, is_of_another)};
}

double pooled_error_rate(std::span<const FoldResult> folds) {
  return total(folds, &FoldResult::errors) / total(folds, &FoldResult::test_rows);
}

}  // namespace

FoldSummary summarise(std::span<const FoldResult> folds) {
  FoldSummary summary{.folds = folds.size()};
  std::vector<double> by_repeat;
  for (std::span rest = folds; !rest.empty();) {
    const std::span repeat = first_repeat(rest);
    rest = rest.subspan(repeat.size());
    by_repeat.push_back(pooled_error_rate(repeat));
    summary.absent_folds += std::max(repeat.front().fold_count, repeat.size()) - repeat.size();
  }
  const auto per_fold = [folds](auto measure) {
    return total(folds, measure) / static_cast<double>(folds.size());
  };

  summary.repeats = by_repeat.size();
  summary.tested = total(folds, &FoldResult::test_rows);
  summary.errors = total(folds, &FoldResult::errors);
  summary.error_rate = pooled_error_rate(folds);
  const double design_effect =
      total(folds, [](const FoldResult& fold) { return fold.design_effect * fold.test_rows; }) /
      summary.tested;
  summary.redundancy = static_cast<double>(summary.repeats) * std::max(design_effect, 1.0);
  std::tie(summary.low, summary.high) =
      interval_of(summary.errors, summary.tested, summary.redundancy).value();
  if (by_repeat.size() > 1) summary.repeat_deviation = std::sqrt(sample_variance(by_repeat));
  summary.rules = per_fold([](const FoldResult& fold) { return fold.size.rules; });
  summary.conditions = per_fold([](const FoldResult& fold) { return fold.size.conditions; });
  summary.values = per_fold([](const FoldResult& fold) { return fold.size.values; });
  summary.prototypes = per_fold([](const FoldResult& fold) { return fold.size.prototypes; });
  summary.fit_seconds = per_fold(&FoldResult::fit_seconds);
  return summary;
}

}  // namespace aq
